// Each look at a running job's file adds to its values' curves and to its progress number.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import pLimit, { type LimitFunction } from 'p-limit';
import type { OutputSource } from '../../../core/api/watch.ts';
import { remembered, rememberingLast } from '../../../core/remember.ts';
import { homeOf, stagedFor } from '../../../core/study/plan/results.ts';
import { anchorOf, freshFrom, GAP, pastGap, wholeLinesOf } from '../../../core/study/progress/curve.ts';
import { withSighting } from '../../../core/study/progress/estimate.ts';
import { fractionOf, printedEnd, readProgressRule, type ProgressRule } from '../../../core/study/progress/rule.ts';
import { readNumber } from '../../../core/study/values/numbers.ts';
import { plainText, searchProblem } from '../../../core/study/values/pattern.ts';
import { readValueRules } from '../../../core/study/values/rules.ts';
import type { Search, ValueRule } from '../../../core/study/values/value.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import type { Tracker } from '../lifecycle/step/tracker.ts';
import { resumes } from '../store/outlooks.ts';
import type { SubmissionRecord } from '../store/submission-store.ts';
import type { Source } from '../values/pages.ts';
import { digestOf } from '../values/reader.ts';
import type { Tasks } from '../values/reading-thread.ts';
import { filesNamed, streamNamed } from '../values/run-file.ts';
import { TOO_SLOW, TooSlow } from '../values/threads.ts';
import { platform } from '../workspace/world.ts';
import { isStreamed, liveEnd, type LiveEnd } from './job-output.ts';
import { LookStore, type CurveName, type Place } from './look-store.ts';
import { TAIL_BYTES } from './tail.ts';
import { setupOf, type WatchedJob } from './watched-job.ts';

type FileSearch = Search & { file: string };
type Series = ReturnType<Tasks['series']>;

export interface Rules {
  values: ValueRule[];
  progress?: ProgressRule;
  /** Why the comment for it is no rule. */
  unreadable?: string;
}

const rulesIn = rememberingLast((text): Rules => {
  const doc = parseDocument(/perch-(?:value|progress)/i.test(text) ? text : '');
  const progress = readProgressRule(doc);
  return { values: readValueRules(doc), ...(typeof progress === 'string' ? { unreadable: progress } : { progress }) };
});

/** condor_tail gives only a file's end, so more is asked for until it meets what was seen before. */
const SIZES = [TAIL_BYTES, 8 * TAIL_BYTES, 64 * TAIL_BYTES];
const BARRED_MS = 10 * 60_000;

const keyOf = ({ pattern, after, under, decimal, file }: FileSearch): string =>
  digestOf([pattern, after, under, decimal, file]);

export const curveName = ({ record, proc }: WatchedJob, search: FileSearch): CurveName => ({
  submission: record.id,
  proc,
  search: keyOf(search),
});

/** An attempt may find the file as an earlier one left it. */
export const keepsFile = (job: WatchedJob, source: OutputSource): boolean =>
  resumes(job.command) || !job.plan.mirror || isStreamed(job, source);

export class Looks {
  readonly store: LookStore;
  readonly #tracker: Tracker;
  readonly #turns = new Map<string, LimitFunction>();
  readonly #barredUntil = new Map<string, number>();
  readonly #troubles = new Map<string, string>();
  /** When each running job was last looked at for its progress number or, if it has none, for anything. */
  readonly lookedAt = new Map<string, number>();

  constructor(tracker: Tracker) {
    this.#tracker = tracker;
    this.store = new LookStore(tracker.database);
  }

  /** By today's text, so that a value can be picked while the job runs. */
  async rulesOf({ id, file }: SubmissionRecord, text?: string): Promise<Rules> {
    const rules = rulesIn(await this.#tracker.parts.values.textOf(file, text));
    this.#tracker.history.outlooks.keepOnly(id, digestOf(rules.progress ?? null));
    return rules;
  }

  async expanded({ record, proc, plan }: WatchedJob, text: string): Promise<string> {
    if (!text.includes('$')) return text;
    return (await this.#tracker.parts.values.reader.jobsOf(record))(proc, plan.index)?.expand(text) ?? text;
  }

  /** A rule may name a file by where it lands. The machine knows it only by what the job calls it. */
  async sourceOf(job: WatchedJob, file: string): Promise<OutputSource> {
    const { plan } = job;
    const name = await this.expanded(job, file);
    const staged: [OutputSource, string | undefined][] = [
      ['stdout', plan.stdout],
      ['stderr', plan.stderr],
      ...setupOf(job).files.map((file): [OutputSource, string | undefined] => [{ file }, stagedFor(plan, file)]),
    ];
    const known = staged.flatMap(([source, origin]) =>
      origin ? { source, origin, home: homeOf(plan, origin, platform)?.to ?? '' } : [],
    );
    return streamNamed(name) ?? filesNamed(name, plan, known, platform)[0]?.source ?? { file: name };
  }

  /** Every number that it matches, or why it can't be matched. */
  async series(search: FileSearch, from: Source | string, skip: number = 0): Promise<Series | string> {
    return (
      this.whyUnusable(search) ??
      this.#tracker.parts.values.threads.run('series', { search, from, skip }).catch((error: unknown) => {
        if (!(error instanceof TooSlow)) throw error;
        this.#barredUntil.set(keyOf(search), Date.now() + BARRED_MS);
        return this.whyUnusable(search)!;
      })
    );
  }

  whyUnusable(search: FileSearch): string | undefined {
    return Date.now() < (this.#barredUntil.get(keyOf(search)) ?? 0) ? `${TOO_SLOW}.` : searchProblem(search);
  }

  /** The end of a running job's file. Looks at one job take turns, since each goes on from the one before. */
  readonly look = (job: WatchedJob, source: OutputSource): Promise<LiveEnd> => {
    const key = `${job.record.id} ${job.proc}`;
    const turns = remembered(this.#turns, key, () => pLimit(1));
    return turns(() => this.#look(job, source)).finally(
      () => turns.pendingCount || turns.activeCount || this.#turns.delete(key),
    );
  };

  async #look(job: WatchedJob, source: OutputSource): Promise<LiveEnd> {
    const { record, proc, progress } = job;
    const rules = await this.rulesOf(record);
    const readsIt = async (rule: FileSearch): Promise<boolean> =>
      !this.whyUnusable(rule) && JSON.stringify(await this.sourceOf(job, rule.file)) === JSON.stringify(source);
    const paced = rules.progress && (await readsIt(rules.progress)) ? rules.progress : undefined;
    const searches = new Map<string, { search: FileSearch; before?: Place }>();
    // The file's end is enough for a progress number, unless that needs a heading.
    for (const search of paced?.under ? [...rules.values, paced] : rules.values) {
      if (!(await readsIt(search))) continue;
      const place = this.store.place(curveName(job, search));
      searches.set(keyOf(search), { search, before: place?.attempt === progress.attempts ? place : undefined });
    }
    if (paced || (searches.size && !rules.progress)) this.lookedAt.set(`${record.id} ${proc}`, Date.now());

    const places = [...searches.values()].map(({ before }) => before);
    let end!: LiveEnd;
    let lines = '';
    for (const size of places.includes(undefined) ? SIZES.slice(-1) : SIZES) {
      end = await liveEnd(job, source, size);
      if (paced && 'absent' in end) this.#noteTrouble(job, paced, end.absent);
      if ('absent' in end || (!paced && !searches.size)) return end;
      lines = wholeLinesOf(plainText(legacyHookDecode(end.bytes, 'utf-8')), end.isWhole);
      if (end.isWhole || places.every((place) => place && freshFrom(lines, place.anchor) !== undefined)) break;
    }
    const isSameAttempt = this.#tracker.history.jobs.at(record.id, proc)?.progress.attempts === progress.attempts;
    if (!isSameAttempt || !lines || 'absent' in end) return end;
    for (const { search, before } of searches.values()) await this.#extend(job, search, before, lines, end.isWhole);
    if (paced)
      await this.#notePace(job, paced, source, paced.under ? this.store.place(curveName(job, paced))?.lead : lines);
    return end;
  }

  async #extend(
    job: WatchedJob,
    search: FileSearch,
    before: Place | undefined,
    lines: string,
    isWhole: boolean,
  ): Promise<void> {
    const from = before && freshFrom(lines, before.anchor);
    if (from === lines.length) return;
    const hasMissed = from === undefined && !isWhole;
    const fresh = lines.slice(from ?? (hasMissed && before ? pastGap(lines, before.anchor) : 0));
    const { threads } = this.#tracker.parts.values;
    const headingIn = async (pattern: string): Promise<string | undefined> =>
      threads.run('lineMatching', { pattern, text: fresh }).catch(() => undefined);
    const heading = search.under ? await headingIn(search.under) : undefined;
    // A table that has gone on past a gap without a new heading is still the same one.
    const lead = from !== undefined || (hasMissed && search.under && heading === undefined) ? (before?.lead ?? '') : '';
    const text = lead + fresh;
    const series = await this.series(search, text, lead.length);
    if (typeof series === 'string') return;

    // A table's heading may be far above its latest row. With it and the lines from that row on, a search goes on.
    const anchor = anchorOf(from === undefined ? lines : before!.anchor + fresh);
    const head = heading === undefined ? (before?.heading ?? '') : `${heading}\n`;
    const fromRow = head && series.last ? text.slice(series.last.at - series.last.column) : '';
    const isInTable = fromRow && fromRow.length <= anchor.length;
    const place = { attempt: job.progress.attempts, anchor, heading: head, lead: isInTable ? head + fromRow : anchor };
    const values = hasMissed ? new Float64Array(series.values.length + 1).fill(GAP) : series.values;
    if (hasMissed) values.set(series.values, 1);
    this.store.add(curveName(job, search), place, !before || (from === undefined && isWhole), values);
  }

  async #notePace(job: WatchedJob, rule: ProgressRule, source: OutputSource, lines: string = ''): Promise<void> {
    const { history } = this.#tracker;
    const { record, proc, progress } = job;
    const at = Date.now();
    const series = await this.series(rule, lines);
    const hit = typeof series === 'string' ? undefined : series.last;
    const stated = rule.end && readNumber(await this.expanded(job, rule.end), 'point');
    this.#noteTrouble(job, rule, undefined);
    if (hit?.token.kind !== 'number' || !history.submissions.find(record.id)) return;
    const { value } = hit.token;
    const end = rule.end ? stated || null : printedEnd(hit.line.slice(hit.column), rule);
    const fraction = fractionOf(value, end);
    if (end && fraction === undefined)
      this.#noteTrouble(job, rule, `It is at ${value}, which is not between 0 and ${end}.`);
    if (!end)
      this.#noteTrouble(
        job,
        rule,
        `${rule.end ? `Its end, ${rule.end}, is no number` : 'The job prints no end after it'}. Pick it again.`,
      );
    const before = history.outlooks.pace(record.id, proc, progress.attempts);
    const isFromZero = progress.attempts === 1 || !keepsFile(job, source);
    const pace = fraction === undefined ? undefined : withSighting(before, { at, fraction }, isFromZero);
    history.outlooks.setPace(record.id, proc, progress.attempts, digestOf(rule), pace);
    history.announce(record.id);
  }

  /** Why the latest look at a job's progress number gave nothing. */
  troubleWith({ record, proc }: WatchedJob, rule: ProgressRule): string | undefined {
    return this.whyUnusable(rule) ?? this.#troubles.get(digestOf([record.id, proc, rule]));
  }

  #noteTrouble({ record, proc }: WatchedJob, rule: ProgressRule, why: string | undefined): void {
    const key = digestOf([record.id, proc, rule]);
    if (why) this.#troubles.set(key, why);
    else this.#troubles.delete(key);
  }
}
