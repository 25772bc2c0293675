import { twoDigits } from '../../classad/numbers.ts';
import type { World } from '../world.ts';

/** The macros that every file has, by lower-case name, as they are before any job is made. */
export function builtInMacros({ submitter, fileName, now }: World): Map<string, string> {
  const date = new Date(now * 1000);

  const settings = ['OPSYSANDVER', 'OPSYSMAJORVER', 'OPSYSVER', 'SPOOL'];
  return new Map([
    ['arch', submitter.arch],
    ['opsys', submitter.opSys],
    ['islinux', submitter.opSys === 'LINUX' ? '1' : '0'],
    ['iswindows', submitter.opSys === 'WINDOWS' ? '1' : '0'],
    ['submit_file', fileName],
    ['submit_time', String(Math.floor(now))],
    ['year', String(date.getFullYear())],
    ['month', twoDigits(date.getMonth() + 1)],
    ['day', twoDigits(date.getDate())],
    ['cluster', '1'],
    ['clusterid', '1'],
    ...['process', 'procid', 'step', 'row', 'itemindex'].map((name) => [name, '0'] as const),
    ['jobid', '$(ClusterId).$(ProcId)'],
    ['request_cpus', '$(RequestCpus)'],
    ['request_memory', '$(RequestMemory)'],
    ['vm_memory', '$(Request_Memory)'],
    ['vm_vcpus', '$(Request_Cpus)'],
    ...settings.map((name) => [name.toLowerCase(), submitter.config[name] ?? ''] as const),
  ]);
}
