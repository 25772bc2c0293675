import { resolve } from 'node:path';
import { remembered } from '../../core/remember.ts';
import { separatorFor } from '../../core/study/history/csv.ts';
import { isOpen, type Submission } from '../../core/study/submission.ts';
import type { Engine } from '../engine/engine.ts';
import { saveCsv, saveWorkbook } from '../engine/table/export.ts';
import type { Table } from '../engine/table/tables.ts';
import { encodingOption, namedCodePage } from './encoding-option.ts';
import { readCall, wrongCall, type Result } from './subcommand.ts';
import { tell } from './terminal.ts';
import { adoptRuns, withEngine } from './with-engine.ts';

/** Brings the study's open submissions up to date where that needs no question, and gives them as they then are. */
async function catchUp({ calls, sessions, submissions }: Engine, file: string): Promise<Submission[]> {
  const { history, whereabouts } = submissions.tracker;
  const ids = await calls.submissionsOfStudy({ file, search: '', withArchived: true });
  const open = ids.filter((id) => isOpen(history.record(id).state)).reverse();
  const logins = new Map<string, ReturnType<typeof sessions.open>>();
  for (const id of open) {
    await whereabouts
      .open(history.record(id), (connection) =>
        remembered(logins, connection.name, () => sessions.open(connection, { quiet: true })),
      )
      .then((session) => session && submissions.loop.round(id, session))
      // It is then told of as not live, or with its own failure.
      .catch(() => {});
  }
  return open.map((id) => history.submission(id));
}

function notesOn({ id, asOf, failure }: Submission): string[] {
  const time = asOf && new Date(asOf).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  return [
    ...(time ? [`Submission ${id} is shown as of ${time}. "perch fetch ${id}" logs in and brings it up to date.`] : []),
    ...(failure ? [`Submission ${id}: ${failure.message}`] : []),
  ];
}

function jsonOf({ standing, rules, readings, columns }: Table, engine: Engine, open: Submission[]): object[] {
  const staleSince = new Map(open.map(({ id, asOf }) => [id, asOf]));
  return standing.cases.map((each, row) => {
    const { cells, state, folder, run, changes } = each;
    const found = rules.map(({ name }, place) => ({ name, ...readings[row]![place]! }));
    const reasons = found.flatMap((reading) => (reading.value === null ? [[reading.name, reading.why]] : []));
    const trouble = (state === 'failed' || state === 'held') && engine.tables.troubleOf(each);
    const asOf = run && staleSince.get(run.submission);
    return {
      row: Object.fromEntries(standing.columns.map((name, place) => [name, cells[place] ?? ''])),
      state,
      values: Object.fromEntries(found.map(({ name, value }) => [name, value])),
      folder,
      submission: run?.submission ?? null,
      name: columns[0]!.show(row).text,
      proc: run?.proc ?? null,
      ...(reasons.length > 0 && { reasons: Object.fromEntries(reasons) }),
      ...(changes.length > 0 && { changes }),
      ...(trouble && { cause: trouble }),
      ...(standing.problem && { problem: standing.problem }),
      ...(asOf && { asOf: new Date(asOf).toISOString() }),
    };
  });
}

function textOf({ columns, standing }: Table): string {
  const texts = columns.map(({ name, kind, isNumeric, show }) => {
    const shown = standing.cases.map(
      (_, row) => show(row).text.replace(/\p{Cc}/gu, ' ') || (kind === 'value' ? '-' : ''),
    );
    const cells = [kind === 'note' && !shown.some(Boolean) ? '' : name, ...shown];
    const width = kind === 'note' ? 0 : cells.reduce((most, cell) => Math.max(most, cell.length), 0);
    return cells.map((cell) => (isNumeric ? cell.padStart(width) : cell.padEnd(width)));
  });
  const lineAt = (line: number): string => texts.map((cells) => cells[line]).join('  ');
  return texts[0]!.map((_, line) => lineAt(line).trimEnd()).join('\n');
}

export async function run(args: string[]): Promise<Result> {
  const text = { type: 'string' } as const;
  const { values, positionals } = readCall(args, ['FILE'], { csv: text, xlsx: text, ...encodingOption });
  const { csv, xlsx } = values;
  if (csv === '' || xlsx === '') throw wrongCall(`--${csv === '' ? 'csv' : 'xlsx'} takes the name of a file.`);
  if (csv && xlsx && resolve(csv) === resolve(xlsx)) throw wrongCall('--csv and --xlsx each need a file of their own.');
  const file = resolve(positionals[0]!);
  return withEngine({ codePage: namedCodePage(values) }, async (engine) => {
    await adoptRuns(engine, file);
    const open = await catchUp(engine, file);
    const table = await engine.tables.read(file);
    if (csv) await saveCsv(resolve(csv), table, {}, separatorFor());
    if (xlsx) await saveWorkbook(resolve(xlsx), table, {});
    if (table.standing.problem) tell(table.standing.problem);
    for (const note of open.flatMap(notesOn)) tell(note);
    return { json: jsonOf(table, engine, open), text: textOf(table) };
  });
}
