import type { Submitter } from './world.ts';

const opSysNames: Record<string, string> = { win32: 'WINDOWS', darwin: 'macOS' };
const archNames: Record<string, string> = { x64: 'X86_64', ia32: 'INTEL', arm64: 'aarch64', ppc64: 'ppc64le' };

/** A stock HTCondor 23 on this computer, for when there is no connection to ask. */
export function defaultSubmitter(platform: string, nodeArch: string, user: string): Submitter {
  const arch = platform === 'darwin' && nodeArch === 'arm64' ? nodeArch : (archNames[nodeArch] ?? nodeArch);
  return { opSys: opSysNames[platform] ?? 'LINUX', arch, owner: user, version: '23.9.6', config: {} };
}

/** Negative, zero or positive as the submitter is older than, the same as or newer than a version such as "24.1". */
export function compareVersion({ version }: Pick<Submitter, 'version'>, other: string): number {
  const own = version.split('.').map(Number);
  return other.split('.').reduce((order, part, place) => order || (own[place] ?? 0) - Number(part), 0);
}
