// A plan's text before and after the scheduler has given its jobs a cluster.
import { writeCall, type LateText, type Part } from '../../submit/late.ts';
import { literal } from '../../submit/literal.ts';
import { Expander } from '../../submit/macros/expander.ts';
import { Refusal } from '../../submit/refusal.ts';
import { defaultSubmitter, Lookup, noFacts, type World } from '../../submit/world.ts';
import type { PlannedJob } from './plan.ts';

/** What condor_submit knew. */
export interface Landing {
  cluster: number;
  root: string;
}

/** A calculation's arguments are already expanded, so it asks nothing of the world. */
const nowhere: World = {
  platform: 'linux',
  folder: '/',
  fileName: '',
  submitter: defaultSubmitter('linux', 'x64', ''),
  facts: noFacts(),
  fileChecks: false,
  now: 0,
  seed: 0,
};

function fillPart(part: Part, landing: Landing): string {
  if (typeof part === 'string') return part;
  if (part.kind !== 'call') return part.kind === 'root' ? `${landing.root}/` : String(landing.cluster);
  const macros: string[] = [];
  const call = writeCall(part, (value) => `m${macros.push(literal(filled(value, landing))) - 1}`);
  const raw = (macro: string): string | undefined =>
    /^m\d+$/.test(macro) ? macros[Number(macro.slice(1))] : undefined;
  try {
    return new Expander({ world: nowhere, lookup: new Lookup(nowhere), index: 0, raw }, '').expand(call);
  } catch (error) {
    // condor_submit refuses it too, so no job has this value.
    if (error instanceof Refusal) return '';
    throw error;
  }
}

export const filled = (text: LateText, landing: Landing): string =>
  typeof text === 'string' ? text : text.map((part) => fillPart(part, landing)).join('');

export const mapValues = <From, To>(values: Record<string, From>, change: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value)]));

/** The job with each text that may have late parts changed. */
export function mapText<From, To>(job: PlannedJob<From>, change: (text: From) => To): PlannedJob<To> {
  const { values, places, listed, remaps, stdout, stderr, success, ...plain } = job;
  return {
    ...plain,
    values: mapValues(values, change),
    places: places.map((place) => ({ ...place, there: change(place.there), here: place.here && change(place.here) })),
    listed: listed?.map(change),
    remaps: remaps?.map(([name, to]) => [change(name), change(to)]),
    stdout: stdout && change(stdout),
    stderr: stderr && change(stderr),
    success: success && mapValues(success as Record<string, From>, change),
  } as PlannedJob<To>;
}

export const landed = (job: PlannedJob<LateText>, landing: Landing): PlannedJob =>
  mapText(job, (text) => filled(text, landing));
