import { randomInt } from 'node:crypto';
import { basename, dirname, resolve } from 'node:path';
import { defaultSubmitter, noFacts, type Platform, type Submitter, type World } from '../../../core/submit/world.ts';

export const platform = process.platform as Platform;

/** This computer as the submit file at `file` sees it, with nothing looked up yet. */
export function worldFor(file: string, submitter: Submitter, { fileChecks = true, allowCommands = false } = {}): World {
  const path = resolve(file);
  return {
    platform,
    folder: dirname(path),
    fileName: basename(path),
    submitter,
    facts: noFacts(),
    fileChecks,
    allowCommands,
    now: Math.floor(Date.now() / 1000),
    seed: randomInt(2 ** 31),
  };
}

/** For reading a submit file where no access point has been asked. */
export const stockSubmitter = (): Submitter => defaultSubmitter(process.platform, process.arch, '');
