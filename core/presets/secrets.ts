const SECRET_WORD = '(?:password|passwd|passphrase|secret|token|(?:api|private)_?key)';

export function isSecretName(key: string): boolean {
  return new RegExp(`${SECRET_WORD}s?$`, 'i').test(key);
}

/** A private key, or something like `PASSWORD=hunter2`. A value that comes from a macro is none. */
export function seemsToHoldSecret(text: string): boolean {
  return new RegExp(`PRIVATE KEY-----|${SECRET_WORD}[ \\t]*=[ \\t]*["']*[^\\s"'$]`, 'i').test(text);
}
