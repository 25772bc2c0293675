import { posix, win32 } from 'node:path';

export function siteFilePath(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string {
  if (env.PERCH_SITE_FILE) return (platform === 'win32' ? win32 : posix).resolve(env.PERCH_SITE_FILE);
  if (platform !== 'win32') return '/etc/perch/site.yaml';
  return win32.join(env.ProgramData ?? 'C:\\ProgramData', 'Perch', 'site.yaml');
}
