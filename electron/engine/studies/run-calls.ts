// Where a file came from, and how two runs differ. None of it needs a connection.
import { dirname, resolve } from 'node:path';
import type { RunCalls } from '../../../core/api/runs.ts';
import { PerchError } from '../../../core/errors.ts';
import { isExact, makingChanges, type RunFacts, type RunInput } from '../../../core/study/provenance/two-runs.ts';
import { excerptsOf } from '../../../core/study/provenance/excerpts.ts';
import type { InputUsed, MadeFrom } from '../../../core/study/provenance/made-from.ts';
import type { Run } from '../../../core/study/standing.ts';
import { readValueRules } from '../../../core/study/values/rules.ts';
import type { ValueRule } from '../../../core/study/values/value.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { hasContent } from '../lifecycle/standings/sources.ts';
import type { Standings } from '../lifecycle/standings/standings.ts';
import type { Tracker } from '../lifecycle/step/tracker.ts';
import { Ledger } from '../store/ledger.ts';
import { Origins } from './origins.ts';
import { differenceOf, filesByName, pairFiles, type RunFiles } from './run-files.ts';
import { StudyStore } from './study-store.ts';

const INPUTS_SHOWN = 50;

export function runCalls({ database, history, parts }: Tracker, { records, digests }: Standings): RunCalls {
  const origins = new Origins(database);
  const studies = new StudyStore(database);

  async function inputOf(folder: string, { kind, name, path, bytes, digest }: InputUsed): Promise<RunInput> {
    const isSame = isExact(digest) ? await hasContent(digests, resolve(folder, path), ['', bytes, digest]) : undefined;
    return { kind, name, path, bytes: bytes < 0 ? null : bytes, isAsToday: isSame ?? null };
  }

  async function factsOf(run: Run): Promise<{ facts: RunFacts; made: MadeFrom | undefined }> {
    const { file, connection } = history.record(run.submission);
    const [job] = history.listJobs(run.submission, run.proc, 1);
    if (!job) throw new PerchError('unknown-job', `Submission ${run.submission} has no job ${run.proc}.`);
    const made = await records.madeFrom(run);
    const { columns = [], cells = [], files = [], command } = made ?? {};
    const facts = {
      submission: run.submission,
      connection: connection.name,
      job,
      isRecorded: made !== undefined,
      row: columns.map((column, place): [string, string] => [column, cells[place] ?? '']),
      command: [command?.executable, command?.arguments, command?.input && `< ${command.input}`]
        .filter(Boolean)
        .join(' '),
      inputs: await Promise.all(files.slice(0, INPUTS_SHOWN).map((input) => inputOf(dirname(file), input))),
      moreInputs: Math.max(0, files.length - INPUTS_SHOWN),
    };
    return { facts, made };
  }

  function filesOf({ submission, proc }: Run): RunFiles {
    const job = history.jobs.at(history.record(submission).id, proc);
    return job ? filesByName(job.plan, new Ledger(database).filesOf(submission, proc)) : new Map();
  }

  /** Today's, as in the table, and those that only the runs' own texts had. */
  async function rulesFor(file: string, texts: string[]): Promise<ValueRule[]> {
    const today = await parts.values.textOf(file);
    const rules = [today, ...texts.toReversed()].flatMap((text) => readValueRules(parseDocument(text)));
    return [...Map.groupBy(rules, ({ name }) => name.toLowerCase()).values()].map(([first]) => first!);
  }

  return {
    identifyFile: (path) => origins.identify(path),
    countResultsNamed: async (name) => origins.countNamed(name),
    listOrigins: async ({ sought, offset, limit }) =>
      'path' in sought ? origins.of(sought.path, offset, limit) : origins.named(sought.name, offset, limit),
    runFacts: async (run) => (await factsOf(run)).facts,
    runsOfCase: async (run) => studies.runsOfCase(run),

    async compareRuns(runs) {
      const { file } = history.record(runs[1].submission);
      await parts.values.judge(file);
      const [a, b] = [await factsOf(runs[0]), await factsOf(runs[1])];
      const textOf = ({ submission }: Run): string => history.submissions.text(submission).replaceAll('\r\n', '\n');
      const texts: [string, string] = [textOf(runs[0]), textOf(runs[1])];
      const rules = await rulesFor(file, texts);
      const [first, second] = await parts.values.read(rules, runs);
      return {
        sides: [a.facts, b.facts],
        text: texts[0] === texts[1] ? { words: 'It is the same.' } : excerptsOf(...texts),
        values: rules.map(({ name }, place) => ({ name, readings: [first![place]!, second![place]!] })),
        changes: makingChanges(a.made, b.made),
        files: pairFiles([a, b].map(({ made }, side) => ({ files: filesOf(runs[side]!), cells: made?.cells ?? [] }))),
      };
    },
    compareFiles: async ({ runs, names }) => differenceOf(runs.map((run, side) => filesOf(run).get(names[side] ?? ''))),
  };
}
