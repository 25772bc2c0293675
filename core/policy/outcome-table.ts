// The what-happens table: each case and its outcome, in words.
import type { Ad } from '../classad/classad.ts';
import { queuedJob } from '../pool/site/queued-job.ts';
import { siteOf } from '../pool/site/site.ts';
import { parseDocument } from '../submit/document.ts';
import { jobAt } from '../submit/job-ad/job-ad.ts';
import type { World } from '../submit/world.ts';
import { durationInWords, listInWords, memoryInWords, plural } from '../words.ts';
import {
  checkpointCode,
  codeInWords,
  exitCodesOf,
  keepsRestartFiles,
  namedNumbers,
  policyAttributes,
  reachedFrom,
} from './cases.ts';
import { ACCESS_VIOLATION, INPUT_FAILED, simulate, type Case, type Options, type Playthrough } from './simulate.ts';

export interface OutcomeRow {
  when: string;
  note?: string;
  /** "failed" has left the queue as Completed, though it did not succeed. An eviction normally "restarts" or "continues". */
  end: Exclude<Playthrough['end'], 'completed'> | 'done' | 'failed' | 'restarts' | 'continues';
  story: string;
  holdReason?: string;
  /** The submit commands, or the site's rules, that had a say. */
  decidedBy: string[];
  /** Its place among the cases that the user added. */
  added?: number;
}

/** `> 120` first holds at 121. */
const asWritten = (seconds: number): number => (seconds > 10 && seconds % 10 === 1 ? seconds - 1 : seconds);

function waitsInWords(waits: readonly number[]): string {
  const [first = 0, ...later] = waits.map(asWritten);
  if (later.some((wait) => wait > first)) return `, ${durationInWords(first)} apart at first and then longer`;
  return first > 0 ? `, ${durationInWords(first)} apart` : '';
}

function growthInWords({ memoryMb, runs }: Playthrough): string {
  // A job that asks for nothing starts from its program's size, which is no figure to show.
  if (new Set(memoryMb).size < 2 || memoryMb[0] === 0) return '';
  const sizes = memoryMb.slice(0, 4).map(memoryInWords);
  return `, with ${listInWords(runs > sizes.length ? [...sizes, 'so on'] : sizes)}`;
}

function storyOf(outcome: Playthrough, end: OutcomeRow['end'], played: Case): string {
  const { runs, waits, hold } = outcome;
  const spacing = waitsInWords(waits) + (played.kind === 'memory' ? growthInWords(outcome) : '');
  if (end === 'running') return 'No time limit in this file stops it.';
  if (end === 'restarts') return `It goes back to the queue each time${spacing}.`;
  if (end === 'continues') return `It goes back to the queue each time${spacing}, and keeps its restart files.`;
  if (end === 'looping')
    return runs === Infinity ? `It runs again without end${spacing}.` : 'It is held and released without end.';
  const ending = {
    done: 'leaves the queue',
    failed: 'leaves the queue marked Completed',
    held: 'waits for you',
    removed: hold ? 'is held, and later removed' : 'is taken out of the queue',
    idle: 'waits for a machine',
  }[end];
  if (runs === 0) return `It never starts, and ${ending}.`;
  return runs === 1 ? `It ${ending}.` : `It runs ${plural(runs, 'time')}${spacing}, then ${ending}.`;
}

function rowOf(when: string, played: Case, outcome: Playthrough, successes: number[], ad: Ad): OutcomeRow {
  if (played.kind === 'exit' && played.code === checkpointCode(ad)) {
    const story = 'Its restart files are saved, and it runs on.';
    return { when, end: 'continues', story, decidedBy: ['checkpoint_exit_code'] };
  }
  const { end: raw, stoppedBy, repeatedBy, decidedBy, hold } = outcome;
  const hasSucceeded = played.kind === 'exit' && successes.includes(played.code);
  const isEviction = played.kind === 'eviction' && raw === 'looping' && stoppedBy === 'machine';
  const afterEviction = keepsRestartFiles(ad) ? 'continues' : 'restarts';
  const end = raw === 'completed' ? (hasSucceeded ? 'done' : 'failed') : isEviction ? afterEviction : raw;
  const commands = [stoppedBy, repeatedBy, decidedBy].filter((by) => by !== undefined && by !== 'machine');
  // HTCondor's own reason only repeats the expression.
  const holdReason =
    hold && !/^The (job attribute|job exceeded|system macro) /.test(hold.reason) ? hold.reason : undefined;
  return { when, end, story: storyOf(outcome, end, played), holdReason, decidedBy: [...new Set(commands as string[])] };
}

function nameOf(played: Case): string {
  if (played.kind === 'exit') return `Exit code ${codeInWords(played.code)}`;
  if (played.kind !== 'signal') return played.kind;
  return `${played.signal < 0 ? 'Crash' : 'Signal'} ${codeInWords(played.signal)}`;
}

export function outcomeTable(ad: Ad, added: readonly Case[] = [], options: Options = {}): OutcomeRow[] {
  const { siteRules = [] } = options;
  const { success, successes, named, other } = exitCodesOf(ad, siteRules);
  const row = (when: string, played: Case, note?: string): OutcomeRow => ({
    ...rowOf(when, played, simulate(ad, played, options), successes, ad),
    note,
  });
  const checkpoint = checkpointCode(ad);
  const alike = Map.groupBy(named, (code) => JSON.stringify(row('', { kind: 'exit', code })));
  const endless = simulate(ad, { kind: 'endless' }, options);
  const limit = asWritten(endless.ranFor);
  const overrun = endless.stoppedBy && limit > 0 ? `It runs over ${durationInWords(limit)}` : 'It never ends';
  const mentioned = reachedFrom(ad, policyAttributes, siteRules);
  const watchesMemory = ['memoryusage', 'residentsetsize', 'imagesize'].some((name) => mentioned.has(name));
  const memory = simulate(ad, { kind: 'memory' }, options);
  // These cases are worth a row only where the site steps in.
  const siteRows = [
    row('No machine takes it', { kind: 'unmatched' }),
    row('It is held for another cause', { kind: 'held', code: INPUT_FAILED }, 'such as an input that can’t be sent'),
  ].filter(({ decidedBy }) => siteRules.some(({ name }) => decidedBy.includes(name)));
  return [
    row('It succeeds', { kind: 'exit', code: success }, `exit code ${success}`),
    ...Array.from(alike.values(), (codes) =>
      row(`Exit code ${listInWords(codes.map(codeInWords), 'or')}`, { kind: 'exit', code: codes[0]! }),
    ),
    ...(checkpoint === undefined ? [] : [row(`Exit code ${checkpoint}`, { kind: 'exit', code: checkpoint })]),
    row('Any other exit code', { kind: 'exit', code: other }, `such as ${other}`),
    row('It crashes', { kind: 'signal', signal: ACCESS_VIOLATION }, 'as with 0xC0000005 on Windows'),
    ...namedNumbers(ad, 'exitsignal', siteRules)
      .filter((signal) => signal !== ACCESS_VIOLATION && signal !== 0)
      .slice(0, 8)
      .map((signal) => row(nameOf({ kind: 'signal', signal }), { kind: 'signal', signal })),
    row('The machine is taken back', { kind: 'eviction' }, 'an eviction'),
    rowOf(overrun, { kind: 'endless' }, endless, successes, ad),
    ...(watchesMemory || memory.runs > 1
      ? [rowOf('It runs out of memory', { kind: 'memory' }, memory, successes, ad)]
      : []),
    ...siteRows,
    ...added.map((played, place) => ({ ...row(nameOf(played), played), added: place })),
  ];
}

/** The table of a file's first job, under the site's rules where they are known. */
export function whatHappens(text: string, world: World, added: readonly Case[]): OutcomeRow[] {
  const found = jobAt(parseDocument(text), world, 0);
  if (!found) return [];
  const { ad } = queuedJob(found.job, found.jobAd, world);
  return outcomeTable(ad, added, { version: world.submitter.version, siteRules: siteOf(world.submitter).limits });
}
