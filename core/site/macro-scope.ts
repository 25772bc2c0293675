import { Lookup } from '../submit/lookup.ts';
import { Expander } from '../submit/macros/expander.ts';
import { noFacts, type World } from '../submit/world.ts';

/** Expands macros as a daemon does, which sees none of this computer's files or environment. */
export function daemonExpander(version: string, raw: (macro: string) => string | undefined, now: number = 0): Expander {
  const submitter = { opSys: 'LINUX', arch: 'X86_64', owner: '', version, config: {} };
  const facts = noFacts();
  const world: World = {
    platform: 'linux',
    folder: '/',
    fileName: '',
    submitter,
    facts,
    fileChecks: false,
    now,
    seed: 0,
  };
  return new Expander({ world, lookup: new Lookup(world), index: 0, raw }, '');
}
