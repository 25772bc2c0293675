// A system's id is its OpSys in capitals. Every Windows since HTCondor 7.8 says WINDOWS, so those add their OpSysVer.

const windowsVersions = new Map([
  ['1000', 'Windows 10/11'],
  ['603', 'Windows 8.1'],
  ['602', 'Windows 8'],
  ['601', 'Windows 7'],
  ['600', 'Windows Vista'],
  ['502', 'Windows Server 2003'],
  ['501', 'Windows XP'],
]);

const names = new Map([
  ['WINDOWS', 'Windows'],
  ...[...windowsVersions].map(([version, name]) => [`WINDOWS/${version}`, name] as const),
  ['WINNT61', 'Windows 7 (WINNT61)'],
  ['WINNT60', 'Windows Vista (WINNT60)'],
  ['WINNT52', 'Windows Server 2003 (WINNT52)'],
  ['WINNT51', 'Windows XP (WINNT51)'],
  ['LINUX', 'Linux'],
  ['MACOS', 'macOS'],
  ['OSX', 'macOS (OSX)'],
  ['FREEBSD', 'FreeBSD'],
]);

const archNames = new Map([
  ['X86_64', '64-bit'],
  ['INTEL', '32-bit'],
  ['AARCH64', 'ARM'],
  ['PPC64LE', 'POWER'],
]);

/** Offered even where the pool has none, since a job may be meant for another pool. */
export const usualSystems = [
  'WINDOWS/1000',
  'WINDOWS/601',
  'WINNT61',
  'WINNT60',
  'WINNT52',
  'WINNT51',
  'LINUX',
  'MACOS',
];

export function systemId(opSys: string, version?: number | string): string {
  const id = opSys.toUpperCase();
  return id === 'WINDOWS' && version !== undefined ? `${id}/${version}` : id;
}

export function windowsVersion(system: string): string | undefined {
  return /^WINDOWS\/(\d+)$/.exec(system)?.[1];
}

export function systemName(system: string): string {
  return names.get(system) ?? system.replace('WINDOWS/', 'Windows version ');
}

/** Newest Windows first, and unknown systems last. */
export function bySystem(a: string, b: string): number {
  const place = (system: string): number => (names.has(system) ? [...names.keys()].indexOf(system) : names.size);
  return place(a) - place(b) || a.localeCompare(b, 'en');
}

/** No Arch values at all means any. */
export function archName(archs: readonly string[]): string {
  if (!archs.length) return 'any processor';
  return archs
    .map((arch) => archNames.get(arch) ?? arch)
    .join(' or ')
    .replace('32-bit or 64-bit', '32 or 64-bit');
}
