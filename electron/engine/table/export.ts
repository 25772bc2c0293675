// Writes a table as a workbook or a CSV file, but never over a file of the user's.
import { existsSync } from 'node:fs';
import { mkdir, open, type FileHandle } from 'node:fs/promises';
import { basename, dirname, join, parse, relative } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { hasCode, PerchError } from '../../../core/errors.ts';
import type { Column } from '../../../core/study/table/columns.ts';
import { BYTE_ORDER_MARK, csvLines, withDecimalMark, type Separator } from '../../../core/study/table/csv.ts';
import { stateWords, type TableView } from '../../../core/study/table/table.ts';
import { workbookParts, type Sheet } from '../../../core/study/table/workbook.ts';
import { searchText } from '../../../core/study/values/rules.ts';
import { withSlashes } from '../../../core/submit/paths.ts';
import { folded } from '../../../core/text.ts';
import { fileError } from '../workspace/file-errors.ts';
import { saveFile } from '../workspace/text-file.ts';
import type { Table } from './tables.ts';

/** The zip file's comment, which any program that saves the workbook leaves out. */
const UNEDITED = 'As Perch wrote it';
const ROWS_AT_ONCE = 1000;
const WIDEST = 60;

type Exported = Pick<Column, 'name' | 'at' | 'letters'>;

function exportedColumns({ columns, standing: { cases } }: Table): Exported[] {
  return [
    ...columns.map((column) => (column.kind === 'note' ? { ...column, letters: 40 } : column)),
    { name: 'Submission', letters: 0, at: (row) => cases[row]!.run?.submission ?? null },
    { name: 'Folder', letters: cases.at(-1)?.folder.length ?? 0, at: (row) => cases[row]!.folder },
  ];
}

export function* delimited(
  columns: readonly Exported[],
  rows: Uint32Array,
  separator: Separator,
  delimiter: Separator | '\t' = separator,
): Generator<string> {
  yield csvLines([columns.map(({ name }) => name)], delimiter);
  const lineOf = (row: number): (string | null)[] =>
    columns
      .map(({ at }) => at(row))
      .map((cell) => (typeof cell === 'number' ? withDecimalMark(`${cell}`, separator) : cell));
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    yield csvLines(Array.from(rows.subarray(start, start + ROWS_AT_ONCE), lineOf), delimiter);
  }
}

/** Up to `length` bytes from the file's start, or from its end if negative. Nothing where there is no file. */
async function endOf(path: string, length: number): Promise<string> {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    const { size } = await file.stat();
    const bytes = Buffer.alloc(Math.min(size, Math.abs(length)));
    await file.read(bytes, 0, bytes.length, length < 0 ? size - bytes.length : 0);
    return bytes.toString();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw fileError(error, path, 'save');
  } finally {
    await file?.close();
  }
}

const refusal = (path: string, why: string): PerchError =>
  new PerchError('file-exists', `${path} ${why}, so Perch does not replace it. Choose another name.`);

export async function saveCsv(path: string, table: Table, view: TableView, separator: Separator): Promise<void> {
  const name = withSlashes(folded(relative(dirname(table.file), path)));
  const text = withSlashes(folded(table.standing.text));
  const isNamed = name === folded(basename(table.file)) || text.includes(name);
  const start = await endOf(path, 2 ** 16);
  if (start.startsWith('PK\u0003\u0004')) throw refusal(path, 'is a workbook');
  if (start && isNamed && !/^.*\bNote[,;]Submission[,;]Folder\r\n/.test(start))
    throw refusal(path, 'is one of the study’s own files');
  const lines = delimited(exportedColumns(table), table.select(view).rows, separator);
  await saveFile(
    path,
    [[BYTE_ORDER_MARK], lines].values().flatMap((part) => part),
  );
}

function sheetsOf(table: Table, view: TableView): Sheet[] {
  const { cases } = table.standing;
  const columns = exportedColumns(table);
  const { rows, problem } = table.select(view);
  const isFiltered = rows.length < cases.length;
  const filter = [view.state && stateWords[view.state], !problem && view.filter?.trim()].filter(Boolean).join(', ');
  const about = [
    ['Study', table.file],
    ['Written', new Date().toLocaleString('sv')],
    ['Cases', isFiltered ? `${rows.length} of ${cases.length}, filtered by: ${filter}` : `All ${cases.length}`],
    ...(table.standing.problem ? [['Warning', table.standing.problem]] : []),
    ...table.rules.map((rule) => [rule.name, `${rule.pick} ${searchText(rule)}`]),
  ];
  function* lines(): Sheet['rows'] {
    yield { cells: columns.map(({ name }) => name) };
    for (const row of rows) yield { cells: columns.map(({ at }) => at(row)), isMarked: cases[row]!.state === 'failed' };
  }
  // A heading needs room for its filter button, and Excel rounds a number to fit its column.
  const widths = columns.map(({ name, letters }) => Math.min(WIDEST, Math.max(name.length + 4, letters + 2, 13)));
  return [
    {
      name: isFiltered ? `Filtered, ${rows.length} of ${cases.length}` : 'Results',
      rows: lines(),
      widths,
      length: rows.length,
    },
    { name: 'About', rows: about.map((cells) => ({ cells })), widths: [20, 100] },
  ];
}

export async function saveWorkbook(path: string, table: Table, view: TableView): Promise<void> {
  // Excel and LibreOffice leave these beside a workbook while they have it open.
  const marks = [`~$${basename(path)}`, `.~lock.${basename(path)}#`];
  const end = await endOf(path, -UNEDITED.length);
  if (end && end !== UNEDITED) throw refusal(path, 'is your own, or has been edited');
  if (end && marks.some((mark) => existsSync(join(dirname(path), mark))))
    throw refusal(path, 'is open in another program');
  await saveFile(path, await workbookOf(table, view));
}

export async function workbookOf(table: Table, view: TableView): Promise<Buffer> {
  const zip = new (await import('yazl')).ZipFile();
  const bytes = buffer(zip.outputStream);
  for (const [name, text] of workbookParts(sheetsOf(table, view))) {
    const part = Readable.from(text, { objectMode: false });
    zip.addReadStream(
      part.on('error', (error) => (zip.outputStream as Readable).destroy(error)),
      name,
    );
  }
  zip.end({ comment: UNEDITED, forceZip64Format: false });
  return bytes;
}

/** Under the first name that is free, or holds a workbook that is closed and as Perch wrote it. */
export async function saveWorkbookIn(folder: string, table: Table, view: TableView): Promise<string> {
  await mkdir(folder, { recursive: true });
  const isFiltered = table.select(view).rows.length < table.ids.length;
  const name = `${parse(table.file).name} results${isFiltered ? ', filtered' : ''}`;
  for (let tries = 1; ; tries++) {
    const path = join(folder, `${name}${tries > 1 ? ` (${tries})` : ''}.xlsx`);
    try {
      await saveWorkbook(path, table, view);
      return path;
    } catch (error) {
      if (!hasCode(error, 'file-exists', 'file-busy')) throw error;
    }
  }
}
