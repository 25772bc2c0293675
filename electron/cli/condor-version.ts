import { wrongCall } from './subcommand.ts';

/** The value of --condor-version, with all three of its numbers. */
export function condorVersion(given: string | undefined): string | undefined {
  if (given === undefined) return undefined;
  if (!/^\d+(?:\.\d+){0,2}$/.test(given)) throw wrongCall(`Write --condor-version like 25.7.2, not "${given}".`);
  return [...given.split('.'), '0', '0'].slice(0, 3).join('.');
}
