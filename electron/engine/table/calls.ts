import { join, resolve } from 'node:path';
import type { TableCalls } from '../../../core/api/table.ts';
import { plotValues } from '../../../core/study/plot/points.ts';
import { caseStates } from '../../../core/study/standing.ts';
import type { TableRow, TableView } from '../../../core/study/table/table.ts';
import { delimited, saveCsv, saveWorkbook, saveWorkbookIn } from './export.ts';
import type { Table, Tables } from './tables.ts';

function rowAt({ standing, columns, ids }: Table, row: number): TableRow {
  const { state, run, folder } = standing.cases[row]!;
  const cells = Object.fromEntries(columns.map(({ id, show }) => [id, show(row)]));
  return { id: ids[row]!, name: columns[0]!.show(row).text, state, run, folder, cells };
}

function chosen({ select, ids }: Table, view: TableView, wanted: number[]): Uint32Array {
  const set = new Set(wanted);
  return select(view).rows.filter((row) => set.has(ids[row]!));
}

export function tableCalls(tables: Tables, home: string): TableCalls {
  const onLast =
    <Request extends { file: string }, Answer>(answer: (table: Table, request: Request) => Answer) =>
    async (request: Request): Promise<Answer> =>
      answer(await tables.last(request.file), request);

  return {
    readTable: ({ file, text }) =>
      new Promise((give, fail) => {
        const answer = ({ summary }: Table): void => give(summary);
        tables.read(file, text, answer).then(answer, fail);
      }),
    countTableRows: onLast(({ select }, { view }) => ({
      rows: select(view).rows.length,
      problem: select(view).problem,
    })),
    tableRows: onLast((table, { view, offset, limit }) =>
      Array.from(table.select(view).rows.subarray(offset, offset + limit), (row) => rowAt(table, row)),
    ),
    tableRowIds: onLast(({ select, ids }, { view, offset, limit }) =>
      Array.from(select(view).rows.subarray(offset, offset + limit), (row) => ids[row]!),
    ),
    placeOfRow: onLast(({ select, ids }, { view, id }) => select(view).rows.indexOf(ids.indexOf(id))),
    chosenRows: onLast((table, { view, ids }) => {
      const rows = chosen(table, view, ids);
      return { count: rows.length, first: Array.from(rows.subarray(0, 2), (row) => rowAt(table, row)) };
    }),
    chosenCases: onLast((table, { view, ids }) =>
      Array.from(chosen(table, view, ids), (row) => table.standing.cases[row]!.key),
    ),
    tablePoints: onLast(({ select, ids, standing, columns }, { view, columns: wanted }) => {
      const { rows } = select({ ...view, sort: undefined });
      return {
        indexes: rows.map((row) => ids[row]!),
        states: new Uint8Array(rows.map((row) => caseStates.indexOf(standing.cases[row]!.state))),
        columns: wanted.map((id) => {
          const column = columns.find((each) => each.id === id);
          return plotValues(
            Array.from(rows, (row) => column?.at(row) ?? null),
            column?.isNumeric,
          );
        }),
      };
    }),
    tableText: onLast((table, { view, ids, separator }) =>
      [...delimited(table.columns, chosen(table, view, ids), separator, '\t')].join(''),
    ),
    async exportTable({ file, view, path: given, format, separator = ',' }) {
      const table = await tables.readAgain(file);
      const path = given ? resolve(given) : await saveWorkbookIn(join(home, 'workbooks'), table, view);
      if (given) await (format === 'csv' ? saveCsv(path, table, view, separator) : saveWorkbook(path, table, view));
      return { path, rows: table.select(view).rows.length, cases: table.ids.length };
    },
  };
}
