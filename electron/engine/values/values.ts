import { resolve } from 'node:path';
import type { Database } from 'better-sqlite3';
import pLimit, { type LimitFunction } from 'p-limit';
import { remembered, rememberingLast } from '../../../core/remember.ts';
import type { PlannedJob } from '../../../core/study/plan/plan.ts';
import type { Run } from '../../../core/study/standing.ts';
import { limitFault, readTests, type Test } from '../../../core/study/success/limits.ts';
import { readValueRules } from '../../../core/study/values/rules.ts';
import { filesNamed, type RunFile } from './run-file.ts';
import { lacking, type Reading, type ValueRule } from '../../../core/study/values/value.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { keyOf } from '../store/ledger.ts';
import { SubmissionStore, type SubmissionRecord } from '../store/submission-store.ts';
import type { UserFiles } from '../workspace/user-files.ts';
import { platform } from '../workspace/world.ts';
import { digestOf, keyOfRule, Reader } from './reader.ts';
import { ValueStore } from './store.ts';
import { Threads } from './threads.ts';

interface Rules {
  values: ValueRule[];
  tests: Test[];
}

const rulesIn = rememberingLast((text): Rules => {
  const doc = parseDocument(/perch-(?:success-)?value/i.test(text) ? text : '');
  return { values: readValueRules(doc), tests: readTests(doc) };
});

const RUNS_JUDGED_AT_ONCE = 5000;

/** The values of runs, and success by value. */
export class Values {
  readonly threads = new Threads();
  readonly reader: Reader;
  readonly #store: ValueStore;
  readonly #submissions: SubmissionStore;
  readonly #files: UserFiles;
  readonly #announce: (submission: number) => void;
  /** By file, an unsaved text, which holds until the file on disk changes. */
  readonly #unsaved = new Map<string, { text: string; onDisk: string }>();
  readonly #turns = new Map<string, LimitFunction>();

  constructor(database: Database, files: UserFiles, announce: (submission: number) => void) {
    this.reader = new Reader(database, files, this.threads);
    this.#store = new ValueStore(database);
    this.#submissions = new SubmissionStore(database);
    this.#files = files;
    this.#announce = announce;
  }

  /** For each run, a reading for each rule. */
  read(rules: readonly ValueRule[], runs: readonly Run[]): Promise<Reading[][]> {
    return this.reader.read(rules, runs, true);
  }

  /**
   * Holds a submit file's finished runs to today's limits, and stores the outcome as their state. Call it before
   * relying on that. `text` is today's, where the caller has it; it may be unsaved.
   */
  judge(file: string, text?: string): Promise<void> {
    const turns = remembered(this.#turns, keyOf(resolve(file)), () => pLimit(1));
    return turns(async () => {
      const { tests } = rulesIn(await this.textOf(file, text));
      for (const submission of this.#store.submissionsOf(resolve(file))) await this.#judge(submission, tests);
    });
  }

  /** Reads and judges the runs that have come home, so that their values outlive their files. */
  async takeIn({ id, file }: SubmissionRecord): Promise<void> {
    const { values } = rulesIn(await this.textOf(file));
    const procs = new Set(values.flatMap((rule) => this.#store.unread(id, keyOfRule(rule))));
    await this.read(
      values,
      [...procs].map((proc) => ({ submission: id, proc })),
    );
    await this.judge(file);
  }

  /** Gives the test of whether a value reads one of a job's files, by today's text or by the one that was sent. */
  async readsFile(record: SubmissionRecord): Promise<(proc: number, job: PlannedJob, file: RunFile) => boolean> {
    const rules = [
      ...rulesIn(await this.textOf(record.file)).values,
      ...rulesIn(this.#submissions.text(record.id)).values,
    ];
    const names = [...new Set(rules.map(({ file }) => file))];
    const jobOf = names.some((name) => name.includes('$')) ? await this.reader.jobsOf(record) : undefined;
    return (proc, job, file) =>
      names.some((name) => filesNamed(jobOf?.(proc, job.index)?.expand(name) ?? name, job, [file], platform).length);
  }

  close(): Promise<void> {
    return this.threads.close();
  }

  /** Today's text of a submit file: what a tab last held, or else what is on disk, or else what was last sent. */
  async textOf(file: string, text?: string): Promise<string> {
    const key = keyOf(resolve(file));
    const saved = await this.#files.read(file).catch(() => undefined);
    const latest = saved ? undefined : this.#store.submissionsOf(resolve(file)).at(-1);
    const onDisk = saved?.text ?? (latest === undefined ? '' : this.#submissions.text(latest));
    const unsaved = text === undefined ? this.#unsaved.get(key) : { text, onDisk };
    const holds = unsaved?.onDisk === onDisk && unsaved.text !== onDisk;
    if (holds) this.#unsaved.set(key, unsaved);
    else this.#unsaved.delete(key);
    return holds ? unsaved.text : onDisk;
  }

  async #judge(submission: number, tests: Test[]): Promise<void> {
    const limits = tests.length ? digestOf(tests) : undefined;
    const rules = tests.flatMap(({ rule }) => rule ?? []);
    const due = this.#store.unjudged(submission, limits);
    let hasChanged = false;
    while (due.length) {
      const runs = due.splice(0, RUNS_JUDGED_AT_ONCE).map((proc) => ({ submission, proc }));
      const verdicts = (await this.reader.read(rules, runs, true)).map((row, place) => {
        const readingOf = ({ rule }: Test): Reading =>
          rule ? row[rules.indexOf(rule)]! : lacking('The submit file has no value of that name');
        const fault = tests.map((test) => limitFault(test, readingOf(test))).find(Boolean);
        return { proc: runs[place]!.proc, fault, isFinal: !row.some(({ isPassing }) => isPassing) };
      });
      hasChanged = this.#store.judge(submission, limits, verdicts) || hasChanged;
    }
    if (hasChanged) this.#announce(submission);
  }
}
