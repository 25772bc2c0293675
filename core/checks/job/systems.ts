import type { System } from '../../forms/program/launcher.ts';
import { allowedPlatforms } from '../../pool/platforms.ts';
import { oncePer } from '../../remember.ts';
import { containerKindOf, universeOf } from '../../submit/job-ad/values.ts';
import type { Subject } from '../rule.ts';

export interface Systems {
  /** Never empty. Whatever is not Windows has a shell like that of Linux. */
  allowed: System[];
  windows: boolean;
  onlyWindows: boolean;
  onlyLinux: boolean;
  /** The file itself names them, where otherwise condor_submit takes the access point's. */
  areStated: boolean;
  inContainer: boolean;
}

/** The operating systems on which the first job may run. */
export const systemsOf = oncePer(({ first, world }: Subject): Systems => {
  const named = first ? allowedPlatforms(first.job, world).map(({ opsys }) => opsys?.toUpperCase() ?? '') : [];
  const inContainer = first && containerKindOf(first.job, universeOf(first.job, world.submitter));
  const systems = inContainer && !named.some(Boolean) ? ['LINUX'] : named;
  const isWindows = (system: string): boolean => system.startsWith('WIN');
  const possible = systems.length > 0 ? systems : [world.submitter.opSys];
  return {
    allowed: [
      ...(possible.some((system) => !system || isWindows(system)) ? (['windows'] as const) : []),
      ...(possible.some((system) => !isWindows(system)) ? (['linux'] as const) : []),
    ],
    windows: systems.some(isWindows),
    onlyWindows: systems.length > 0 && systems.every(isWindows),
    onlyLinux: systems.length > 0 && systems.every((system) => system === 'LINUX'),
    inContainer: Boolean(inContainer),
    areStated: /\bopsys(?:andver|\w*name|legacy)?\b/i.test(first?.job.value('requirements') ?? ''),
  };
});

/** The first bytes of the program that is sent, where they can be read. */
export function programHead({ first, world, disk }: Subject): string | undefined {
  const program = first?.files.executable;
  return (world.fileChecks && program?.sent && program.path ? disk.head(program.path) : undefined) ?? undefined;
}
