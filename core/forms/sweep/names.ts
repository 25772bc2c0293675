import { refuseText } from '../../amounts.ts';
import { commandTable } from '../../submit/command-table.ts';
import { commandKey } from '../../submit/commands.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { sameName } from '../../text.ts';

/** Built-in macros, words of the queue statement, and job attributes that condor_submit also reads as commands. */
const reserved = new Set(
  `arch opsys opsysandver opsysmajorver opsysver spool islinux iswindows submit_file submit_time year month day cluster
  clusterid process procid jobid step row item itemindex node dollar nil queue in from matching if else elif endif use
  include cellspace cellcomma celltab cmd env err out owner jobprio imagesize diskusage memoryusage coresize
  maxretries jobbatchname description`.split(/\s+/),
);

function isReserved(name: string): boolean {
  return reserved.has(name.toLowerCase()) || commandTable.has(commandKey(name)) || /^(?:request|require_)/i.test(name);
}

function safeName(heading: string, place: number): string {
  const name = heading
    .normalize('NFKD')
    .replaceAll('ß', 'ss')
    .replace(/\p{M}/gu, '')
    .replace(/[^A-Za-z\d]+/g, '_')
    // HTCondor 23 takes a digit only straight after a letter or another digit.
    .replace(/^_|_$|_(?=\d)/g, '')
    .replace(/_(quoted)$/i, '$1')
    .replace(/(?<=_(?:as|in|ends))_(?=arg$)/i, '');
  if (!name) return `column${place + 1}`;
  return /^\d/.test(name) ? `column${name}` : isReserved(name) ? `my_${name}` : name;
}

/** Macro names for headings: ones that HTCondor takes, that differ from `taken`, and that hide nothing. */
export function columnNames(headings: readonly string[], taken: readonly string[] = []): string[] {
  const used = new Set(taken.map((name) => name.toLowerCase()));
  return headings.map((heading, place) => {
    const stem = safeName(heading, place);
    let name = stem;
    for (let number = 2; used.has(name.toLowerCase()) || isReserved(name); number++) name = stem + number;
    used.add(name.toLowerCase());
    return name;
  });
}

/** The macros that the file sets itself, which a column of the same name would hide. */
export function definedNames(doc: SubmitDocument): string[] {
  return doc.statements.flatMap((statement) => (statement.kind === 'command' ? [statement.name] : []));
}

/** The name for a column beside the `others`, from what the user typed. */
export function newColumnName(typed: string, others: readonly string[], doc: SubmitDocument): string {
  if (!/[a-z\d]/i.test(typed.normalize('NFKD'))) refuseText('Name the column with the letters A to Z.');
  if (others.some((name) => sameName(name, typed.trim())))
    refuseText(`Another column is named ${typed.trim()}. Choose a different name.`);
  return columnNames([typed], [...definedNames(doc), ...others])[0]!;
}

/** Whether it is a name that Perch gives a column for lack of one. */
export const isUnnamed = (name: string): boolean => /^column\d{1,3}$/.test(name);

/** Whether a heading, as written or as made safe, stands for that column. */
export function namesColumn(heading: string, column: string): boolean {
  const stem = (name: string): string =>
    safeName(name, 0)
      .toLowerCase()
      .replace(/^my_|_/g, '');
  return /[a-z]/i.test(heading) && stem(heading) === stem(column);
}
