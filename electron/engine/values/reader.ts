// Reads values from runs' files, once: what can't change is kept in the history.
import { hash } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import pLimit from 'p-limit';
import { remembered } from '../../../core/remember.ts';
import type { Run } from '../../../core/study/standing.ts';
import { searchProblem } from '../../../core/study/values/pattern.ts';
import { lacking, type Reading, type Search, type ValueRule } from '../../../core/study/values/value.ts';
import { SubmissionStore, type SubmissionRecord } from '../store/submission-store.ts';
import type { UserFiles } from '../workspace/user-files.ts';
import { jobsOf, locate, whyNotHome, type JobOf } from './locate.ts';
import type { Errand } from './reading-thread.ts';
import { ValueStore } from './store.ts';
import { TOO_SLOW, TooSlow, type Threads } from './threads.ts';

export const digestOf = (value: unknown): string => hash('sha256', JSON.stringify(value), 'base64url').slice(0, 16);

/** A value keeps its readings when it is renamed. */
export const keyOfRule = ({ pick, pattern, after, under, decimal, file }: ValueRule): string =>
  digestOf([pick, pattern, after, under, decimal, file]);

/** A reading that may be another next time, as when its file is in use. */
export type Passing = Reading & { isPassing?: true };

const passing = (why: string): Passing => ({ ...lacking(why), isPassing: true });

const RUNS_AT_ONCE = 500;
const BATCHES_AT_ONCE = 3;
/** So long, a pattern that was too slow is not tried again. It may have been the computer that was slow. */
const BARRED_MS = 10 * 60_000;

export class Reader {
  readonly #store: ValueStore;
  readonly #submissions: SubmissionStore;
  readonly #files: UserFiles;
  readonly #threads: Threads;
  readonly #barred = new Map<string, number>();
  /** Of the submission whose macros were last needed. */
  #expanded: { key: string; jobOf: Promise<JobOf> } | undefined;

  constructor(database: Database, files: UserFiles, threads: Threads) {
    this.#store = new ValueStore(database);
    this.#submissions = new SubmissionStore(database);
    this.#files = files;
    this.#threads = threads;
  }

  jobsOf(record: SubmissionRecord): Promise<JobOf> {
    const key = `${record.token} ${record.cluster}`;
    if (this.#expanded?.key !== key) this.#expanded = { key, jobOf: jobsOf(record, this.#submissions, this.#files) };
    return this.#expanded.jobOf;
  }

  /** For each run, a reading for each rule. */
  async read(rules: readonly ValueRule[], runs: readonly Run[], keeps: boolean): Promise<Passing[][]> {
    const table = runs.map((): Passing[] => []);
    if (!rules.length) return table;
    const limit = pLimit(BATCHES_AT_ONCE);
    const batches: Promise<void>[] = [];
    for (const [submission, places] of Map.groupBy(runs.keys(), (place) => runs[place]!.submission)) {
      for (let start = 0; start < places.length; start += RUNS_AT_ONCE) {
        const own = places.slice(start, start + RUNS_AT_ONCE);
        const procs = own.map((place) => runs[place]!.proc);
        batches.push(
          limit(async () => {
            await breathe();
            const rows = await this.#readBatch(rules, submission, procs, keeps);
            for (const place of own) table[place] = rows.get(runs[place]!.proc)!;
          }),
        );
      }
    }
    await Promise.all(batches).finally(() => limit.clearQueue());
    return table;
  }

  #whyUnusable(search: Search): string | undefined {
    const barredUntil = this.#barred.get(keyOfSearch(search)) ?? 0;
    return Date.now() < barredUntil ? TOO_SLOW : searchProblem(search);
  }

  async #readBatch(
    rules: readonly ValueRule[],
    submission: number,
    procs: number[],
    keeps: boolean,
  ): Promise<Map<number, Passing[]>> {
    const keys = rules.map(keyOfRule);
    const kept = keys.map((key) => this.#store.readings(submission, procs, key));
    const rows = new Map(procs.map((proc) => [proc, kept.map((readings) => readings.get(proc))]));
    const due = procs.filter((proc) => rows.get(proc)!.includes(undefined));
    const record = due.length ? this.#submissions.find(submission) : undefined;
    const news: [number, string, Reading][] = [];
    const settle = (proc: number, place: number, reading: Passing): void => {
      rows.get(proc)![place] = reading;
      if (keeps && !reading.isPassing) news.push([proc, keys[place]!, reading]);
    };

    if (record && !record.damage) {
      const unusable = rules.map((rule) => this.#whyUnusable(rule));
      const jobOf = rules.some(({ file }) => file.includes('$')) ? await this.jobsOf(record) : undefined;
      const files = this.#store.files(submission, due);
      const errands: (Errand & { proc: number })[] = [];
      for (const run of this.#store.runs(submission, due)) {
        const { proc } = run;
        const byPath = new Map<string, Errand & { proc: number }>();
        for (const [place, { file }] of rules.entries()) {
          if (rows.get(proc)![place]) continue;
          const why = unusable[place] ?? whyNotHome(run);
          const name = why || !file.includes('$') ? file : (jobOf!(proc, run.plan![0])?.expand(file) ?? file);
          const found = why ? { why, isFinal: false } : locate(this.#store, record, run, files.get(proc) ?? [], name);
          if ('why' in found) settle(proc, place, found.isFinal ? lacking(found.why) : passing(found.why));
          else remembered(byPath, found.path, () => ({ ...found, proc, rules: [] })).rules.push(place);
        }
        errands.push(...byPath.values());
      }
      await this.#runErrands(rules, errands, settle);
      this.#store.keep(submission, news);
    }
    for (const proc of due) {
      const row = rows.get(proc)!;
      for (const place of row.keys()) row[place] ??= passing('Perch has no record of this run');
    }
    return rows as Map<number, Passing[]>;
  }

  /** A pattern that is too slow is dropped, and the others start again. */
  async #runErrands(
    rules: readonly ValueRule[],
    errands: (Errand & { proc: number })[],
    settle: (proc: number, place: number, reading: Passing) => void,
  ): Promise<void> {
    while ((errands = errands.filter((errand) => errand.rules.length)).length) {
      try {
        const answers = await this.#threads.run('read', { rules, errands });
        for (const [turn, { proc, rules: places }] of errands.entries()) {
          const answer = answers[turn]!;
          places.forEach((place, at) =>
            settle(proc, place, typeof answer === 'string' ? passing(answer) : answer[at]!),
          );
        }
        return;
      } catch (error) {
        if (!(error instanceof TooSlow) || !rules[error.place]) throw error;
        this.#barred.set(keyOfSearch(rules[error.place]!), Date.now() + BARRED_MS);
        const barred = rules.map((rule) => this.#whyUnusable(rule));
        for (const errand of errands) {
          for (const place of errand.rules) if (barred[place]) settle(errand.proc, place, passing(TOO_SLOW));
          errand.rules = errand.rules.filter((place) => !barred[place]);
        }
      }
    }
  }
}

const keyOfSearch = ({ pattern, after, under }: Search): string => JSON.stringify([pattern, after, under]);
