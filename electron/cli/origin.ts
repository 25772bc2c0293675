import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { inputNote, type RunFacts } from '../../core/study/provenance/two-runs.ts';
import { identityInWords, originNote, type Origin } from '../../core/study/origin.ts';
import { plural } from '../../core/words.ts';
import { columnsOf, timeOf } from './history.ts';
import { readCall, type Result } from './subcommand.ts';
import { withEngine } from './with-engine.ts';

const iso = (time: number | null | undefined): string | null => (time ? new Date(time).toISOString() : null);

function jsonOf({ label, submittedAt, home: _, ...origin }: Origin, facts: RunFacts | undefined): object {
  const run = facts && {
    job: facts.job.id,
    state: facts.job.state,
    row: Object.fromEntries(facts.row),
    machine: facts.job.machine,
    startedAt: iso(facts.job.startedAt),
    endedAt: iso(facts.job.endedAt),
    command: facts.command,
    inputs: facts.inputs,
    moreInputs: facts.moreInputs,
  };
  return { ...origin, label, submittedAt: iso(submittedAt), run: run ?? null };
}

function linesOf(origin: Origin, facts: RunFacts | undefined): string {
  const { job, row = [], inputs = [], moreInputs } = facts ?? {};
  const lines = [
    ['Study', origin.file],
    ['Outcome', job && `${job.state}, as job ${job.id}`],
    ['Row', row.map(([column, cell]) => `${column} = ${cell}`).join(', ')],
    ['Machine', job?.machine],
    ['Ran', [job?.startedAt, job?.endedAt].flatMap((time) => (time ? timeOf(time) : [])).join(' to ')],
    ['Command', facts?.command],
    ...inputs.map((input, place) => [place ? '' : 'Inputs', `${input.path}  ${inputNote(input)}`]),
    ['', moreInputs && `and ${moreInputs} more`],
    ['Result', origin.path],
  ];
  const known = lines.flatMap(([title, words]) => (words ? [[String(title), String(words)]] : []));
  return columnsOf(['Run', `${origin.label} of ${origin.study}, submission ${origin.submission}`], known);
}

function tableOf(origins: Origin[]): string {
  const rows = origins.map((each) => [
    each.study,
    String(each.submission),
    each.label,
    each.path ?? '',
    originNote(each),
  ]);
  return columnsOf(['Study', 'No.', 'Run', 'Result', 'Note'], rows);
}

export async function run(args: string[]): Promise<Result> {
  const given = readCall(args, ['FILE'], {}).positionals[0]!;
  const path = resolve(given);
  return withEngine({}, async ({ calls }) => {
    const identity = existsSync(path) ? await calls.identifyFile(path) : undefined;
    const sought = identity ? { path } : { name: given };
    const origins = await calls.listOrigins({ sought, offset: 0, limit: Number.MAX_SAFE_INTEGER });
    const facts: (RunFacts | undefined)[] = [];
    for (const { submission, proc } of origins)
      facts.push(proc === null ? undefined : await calls.runFacts({ submission, proc }));
    const named = origins.length ? plural(origins.length, 'result has', 'results have') : 'no result has';
    const message = identity
      ? identityInWords(basename(path), identity)
      : `There is no file ${path}, and ${named} that name.`;
    const details = origins.length === 1 ? linesOf(origins[0]!, facts[0]) : origins.length && tableOf(origins);
    return {
      json: { message, origins: origins.map((origin, place) => jsonOf(origin, facts[place])) },
      text: details ? `${message}\n\n${details}` : message,
      failed: !origins.length,
    };
  });
}
