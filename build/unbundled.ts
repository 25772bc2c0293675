/** The packages that are loaded at run time rather than bundled, and the files of each that run on a platform. */
export function unbundledFiles(platform: NodeJS.Platform, arch: string): Record<string, string[]> {
  return {
    'better-sqlite3': ['lib/**/*.js', `prebuilds/${platform}-${arch}.node`],
    ssh2: ['lib/**/*.js'],
    // What ssh2 requires, short of its optional native parts.
    asn1: ['lib/**/*.js'],
    'bcrypt-pbkdf': ['index.js'],
    'safer-buffer': ['safer.js'],
    tweetnacl: ['nacl-fast.js'],
  };
}
