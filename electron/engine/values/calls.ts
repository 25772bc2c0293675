// What the picker asks: a run's files a page at a time, and what a rule would find.
import { relative } from 'node:path';
import type { Database } from 'better-sqlite3';
import {
  isSameRun,
  type CaseRun,
  type Proposal,
  type ResultSource,
  type ValueCalls,
} from '../../../core/api/values.ts';
import { PerchError } from '../../../core/errors.ts';
import { isNamed } from '../../../core/study/plan/results.ts';
import type { Run, StudyStanding } from '../../../core/study/standing.ts';
import { readNumber } from '../../../core/study/values/numbers.ts';
import { searchProblem } from '../../../core/study/values/pattern.ts';
import { lacking, type Search, type ValueRule } from '../../../core/study/values/value.ts';
import { isTarget } from '../../../core/study/values/write-search.ts';
import type { ExpandedJob } from '../../../core/submit/jobs/expand.ts';
import { ownRow } from '../../../core/submit/twins.ts';
import { SubmissionStore, type SubmissionRecord } from '../store/submission-store.ts';
import { fileInWords, locate, placesOf, whyNotHome, type Located } from './locate.ts';
import type { PageStart, Text } from './reading-thread.ts';
import { streamNamed } from './run-file.ts';
import { ValueStore, type StoredFile, type StoredRun } from './store.ts';
import { FileUnreadable, TOO_SLOW, TooSlow } from './threads.ts';
import type { Values } from './values.ts';

const RUNS_LISTED = 200;
const RUNS_SAMPLED = 6;

const refusal = (why: string): PerchError => new PerchError('file-failed', `${why}.`);

/** Solvers keep what people read in files of these kinds, and the rest in many others. */
const resultKinds = /\.(?:dat|f06|lis|res|csv|txt|mt0)$/i;

/** The names that a file may have in a rule, the likeliest first: with macros for the run's own values, and as it is. */
function namesFor(name: string, job: ExpandedJob | undefined): string[] {
  if (!job || streamNamed(name)) return [name];
  const macros = [...Object.keys(ownRow(job.row)), 'Cluster', 'Process'].map((macro) => `$(${macro})`);
  const used = macros
    .map((macro) => ({ macro, text: job.expand(macro) }))
    .filter(({ text }) => text && name.includes(text));
  const withMacros = (some: typeof used): string => {
    const texts = some.map(({ text }) => text.replace(/[^\w\s]/g, '\\$&')).sort((a, b) => b.length - a.length);
    return name.replace(
      new RegExp(`(?<!\\d)(?:${texts.join('|')})(?!\\d)`, 'g'),
      (text) => some.find((each) => each.text === text)!.macro,
    );
  };
  const named = used.filter(({ text }) => text.length > 1 && /\p{L}/u.test(text) && !name.endsWith(`.${text}`));
  const sets = [named, used, ...used.map((each) => [each])].map((some) => (some.length ? withMacros(some) : name));
  return [...new Set([sets[0]!, name, ...sets, name.replace(/\d+(?:\.\d+)?(?=.*[./])/g, '*')])];
}

export function valueCalls(
  database: Database,
  values: Values,
  standingOf: (file: string, text: string) => Promise<StudyStanding>,
): ValueCalls {
  const { reader, threads } = values;
  const store = new ValueStore(database);
  const submissions = new SubmissionStore(database);
  /** Of the file that is on show. */
  let paged: { key: string; starts: PageStart[] } | undefined;

  /** Those of today's cases that have ended, and the study's columns. */
  /** `also` is listed even if it has not ended. */
  async function endedRuns(file: string, also?: Run): Promise<{ runs: CaseRun[]; columns: string[] }> {
    const { cases, columns } = await standingOf(file, await values.textOf(file));
    const runs = cases.flatMap(({ run, name, state }) =>
      run && (/succeeded|failed|out-of-date/.test(state) || isSameRun(run, also))
        ? { submission: run.submission, proc: run.proc, label: name, state }
        : [],
    );
    return { runs, columns };
  }

  function lookUp({ submission, proc }: Run): { record: SubmissionRecord; run: StoredRun; files: StoredFile[] } {
    const record = submissions.find(submission);
    const [run] = store.runs(submission, [proc]);
    if (!record || !run?.plan) throw new PerchError('unknown-submission', 'That run is no longer in the history.');
    return { record, run, files: store.files(submission, [proc]).get(proc) ?? [] };
  }

  async function jobOf(of: Run): Promise<ExpandedJob | undefined> {
    const { record, run } = lookUp(of);
    return (await reader.jobsOf(record))(run.proc, run.plan![0]);
  }

  async function located(of: Run, name: string): Promise<Located> {
    const { record, run, files } = lookUp(of);
    const why = whyNotHome(run);
    const expanded = name.includes('$') ? (await jobOf(of))?.expand(name) : undefined;
    return why ? { why, isFinal: false } : locate(store, record, run, files, expanded ?? name);
  }

  async function inFile<Result>(
    source: ResultSource,
    work: (from: Text, starts: PageStart[]) => Promise<Result>,
  ): Promise<Result> {
    try {
      if (source.liveText !== undefined) return await work(source.liveText, [[0, 1]]);
      const file = await located(source.run, source.name);
      if ('why' in file) throw refusal(file.why);
      const key = `${file.path} ${file.stamp}`;
      const starts = paged?.key === key ? paged.starts : await threads.run('pageStarts', file);
      paged = { key, starts };
      return await work(file, starts);
    } catch (error) {
      if (error instanceof FileUnreadable) throw refusal(`${fileInWords(source.name)} ${error.message}`);
      throw error instanceof TooSlow ? refusal(TOO_SLOW) : error;
    }
  }

  /** The first of `options` that serves as many of the other runs as any does. */
  async function bestOf<Option>(options: Option[], runsServed: (option: Option) => Promise<number>): Promise<Option> {
    const served: number[] = [];
    for (const option of options) served.push(await runsServed(option));
    return options[served.indexOf(Math.max(...served))]!;
  }

  return {
    async runsToPickFrom({ file, run }) {
      const { runs: all, columns } = await endedRuns(file, run);
      const runs = all.slice(0, RUNS_LISTED);
      const own = run && (all.find((each) => isSameRun(each, run)) ?? store.caseRun(run));
      return { runs: own && !runs.includes(own) ? [own, ...runs] : runs, columns };
    },

    async filesToPickFrom(of) {
      const { record, run, files } = lookUp(of);
      const job = placesOf(record, run);
      const listed = files.map(({ origin, home, path, stamp }) => {
        const own = relative(job.folder, home).replaceAll('\\', '/');
        const stream = isNamed(job.stdout, origin) ? 'output' : isNamed(job.stderr, origin) ? 'error' : undefined;
        const bytes = parseInt(stamp);
        const name = stream ?? (streamNamed(own) ? `./${own}` : own);
        const rank = !bytes ? 3 : !stream && resultKinds.test(own) ? 0 : stream === 'output' ? 1 : 2;
        return { name, usualName: own, bytes, rank: path ? rank : 4 };
      });
      return listed.sort((a, b) => a.rank - b.rank || a.name.localeCompare(b.name));
    },

    resultPage: ({ source, page: wished }) =>
      inFile(source, async (from, starts) => {
        const page = Math.max(0, Math.min(wished, starts.length - 1));
        const text = await threads.run('page', { from, starts, page });
        return { text, page, pages: Math.max(1, starts.length), firstLine: starts[page]?.[1] ?? 1 };
      }),

    findInResult: ({ source, ...search }) =>
      inFile(source, (from, starts) => threads.run('find', { from, starts, ...search })),

    async proposeValue({ source, target }) {
      const job = await jobOf(source.run);
      const words = Object.values(job?.row ?? {}).filter((cell) => readNumber(cell) === null);
      const waysWith = (cells: string[]): Promise<Omit<Proposal, 'file'>> =>
        inFile(source, (from, starts) => threads.run('ways', { from, starts, target, cells }));
      // LC08 is surely the case's name. A cell such as "max" may only happen to be in the label.
      const { ways, name } = await waysWith(words.filter((word) => /[\d_]/.test(word)));
      const others = (await endedRuns(lookUp(source.run).record.file)).runs
        .filter((each) => each.state !== 'failed' && !isSameRun(each, source.run))
        .slice(0, RUNS_SAMPLED);
      const own = source.liveText === undefined ? [source.run] : [];
      const file = await bestOf(namesFor(source.name, job), async (each) => {
        const found = await Promise.all([...own, ...others].map(async (run) => 'path' in (await located(run, each))));
        return own.length && !found[0] ? -1 : found.filter(Boolean).length;
      });

      const [best] = ways;
      if (best && others.length) {
        const foundIn = async (search: Search): Promise<number> => {
          const rule: ValueRule = { ...search, name, file, pick: best.picks[0] ?? 'last' };
          return (await reader.read([rule], others, false)).filter(([reading]) => reading!.value !== null).length;
        };
        // What no other run prints, such as the node with the greatest stress, is a result and no key.
        if (!(await foundIn(best.search))) {
          const looser = await bestOf(
            [best, ...(await waysWith(words)).ways.slice(0, 1), ...(best.looser ?? [])],
            ({ search }) => foundIn(search),
          );
          if (looser !== best) ways.unshift(looser);
        }
      }
      return {
        ways: ways.filter((way, place) => ways.findIndex(({ words }) => words === way.words) === place),
        name,
        file,
      };
    },

    async tryValue({ source, rule, target }) {
      const problem = searchProblem(rule);
      if (problem) return { reading: lacking(problem.replace(/\.$/, '')), isTarget: false };
      const name = fileInWords(source.name);
      const { reading, hit } = await inFile(source, (from) => threads.run('locate', { rule, from, name }));
      return {
        reading,
        spot: hit && { page: hit.page, at: hit.at },
        isTarget: target !== undefined && isTarget(hit, target),
      };
    },

    async previewValue({ file, rule }) {
      const { runs } = await endedRuns(file);
      const rows = (await reader.read([rule], runs, false)).map(([reading], place) => ({
        ...runs[place]!,
        reading: reading!,
      }));
      const [lack, have] = [true, false].map((lacks) =>
        rows.filter(({ reading }) => (reading.value === null) === lacks),
      );
      return {
        cases: rows.length,
        found: have!.length,
        rows: [...lack!.slice(0, RUNS_LISTED / 2), ...have!.slice(0, RUNS_LISTED / 2)],
      };
    },
  };
}
