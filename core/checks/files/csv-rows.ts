// HTCondor's `queue … from FILE` knows nothing of CSV: it makes a job of every line, and splits at commas and spaces.
import { shortCell } from '../../forms/sweep/cells.ts';
import { likeliestSeparator, listedTable } from '../../forms/sweep/delimited.ts';
import { headingVerdict } from '../../forms/sweep/headings.ts';
import { usesColumns } from '../../forms/sweep/items.ts';
import { looksNumeric } from '../../forms/sweep/written-numbers.ts';
import { fillComments } from '../../submit/decks/fills.ts';
import type { Queue } from '../../submit/document.ts';
import { findQueue } from '../../submit/edit.ts';
import { plainFormat, slicePositions, splitRow } from '../../submit/jobs/rows.ts';
import { resolve } from '../../submit/paths.ts';
import { listInWords, plural } from '../../words.ts';
import type { Rule, Subject } from '../rule.ts';
import { queuesOf } from '../text/support.ts';

/** The lines that make jobs, each with its number in the file. */
interface List {
  lines: { number: number; text: string }[];
  variables: string[];
  /** Its name says that a spreadsheet wrote it. Other lists may well mean their spaces and extra commas. */
  isCsv: boolean;
}

/** What is wrong, and what is added to that when it is the only fault. */
type Fault = [brief: string, detail?: string];

const SAMPLE_ROWS = 50;
const shown = (text: string): string => `“${shortCell(text)}”`;
const cellsOf = (text: string, separator: string): string[] => text.split(separator).map((cell) => cell.trim());

/** What a spreadsheet would split it at. In a plain list, that must give each variable one cell. */
function separatorOf({ lines, variables, isCsv }: List): string | undefined {
  const top = lines.filter(({ text }) => text).slice(0, SAMPLE_ROWS);
  const separator = likeliestSeparator({ text: top.map(({ text }) => text).join('\n'), width: variables.length });
  const fits = ({ text }: { text: string }): boolean => {
    const count = text.replace(/"[^"]*"/g, '').split(separator).length;
    return isCsv ? count > 1 : count === variables.length;
  };
  return separator !== 'none' && separator !== ' ' && top.filter(fits).length * 2 > top.length ? separator : undefined;
}

function heading({ lines, variables, isCsv }: List, separator: string | undefined): Fault | undefined {
  const split = (text: string): string[] =>
    separator ? cellsOf(text.replaceAll('"', ''), separator) : splitRow(text, variables.length, plainFormat);
  const rows = lines
    .slice(0, SAMPLE_ROWS)
    .filter(({ text }) => /[^,;\s]/.test(text))
    .map(({ number, text }) => ({ number, text, cells: split(text) }));
  const verdict = rows.length > 1 && headingVerdict(rows, variables);
  if (verdict !== 'names' && verdict !== 'likely') return undefined;
  // Among plain names, a word such as "model" is no sign of a heading.
  if (verdict === 'likely' && !isCsv && !rows[1]!.cells.some(looksNumeric)) return undefined;
  return ['its heading becomes a job', `: ${shown(rows[0]!.text)}`];
}

function emptyRows({ lines }: List): Fault | undefined {
  const empty = lines.filter(({ text }) => /^[,;][,;\s]*$/.test(text));
  const become = empty.length === 1 ? 'becomes a job' : 'become jobs';
  return (
    empty[0] && [
      `${plural(empty.length, 'empty row')} ${become}`,
      `, such as ${shown(empty[0].text)} in row ${empty[0].number}`,
    ]
  );
}

function wrongSplit({ lines, variables, isCsv }: List, separator: string | undefined): Fault | undefined {
  if (separator === undefined) return undefined;
  const gets = (text: string, place: number): string =>
    `, so $(${variables[place]}) gets ${shown(splitRow(text, variables.length, plainFormat)[place] ?? '')}`;
  const rows = lines.filter(({ text }) => text.includes(separator) && /[^,;\s]/.test(text));
  if (separator === ';' || separator === '|') {
    const { text } = rows[1] ?? rows[0]!;
    return [`${separator === ';' ? 'semicolons' : 'bars'} separate nothing`, gets(text, 0)];
  }
  const spaced = (text: string): number =>
    cellsOf(text, separator)
      .slice(0, variables.length - 1)
      .findIndex((cell) => /[ ,]/.test(cell));
  const cut = rows.filter(({ text }) => spaced(text) >= 0);
  // A plain list may mean its spaces as separators, before options or a list of numbers.
  if (cut[0] && (isCsv || separator === '\t' || cut.length < rows.length || !/\d,\d| -/.test(cut[0].text))) {
    const { number, text } = cut[0];
    const cell = cellsOf(text, separator)[spaced(text)]!;
    const by = cell.includes(' ') ? 'a space' : 'a comma';
    return [`${by} splits ${shown(cell)}`, ` in row ${number}${gets(text, spaced(text))}`];
  }
  if (!isCsv) return undefined;
  const quoted = rows.find(({ text }) => cellsOf(text, separator).some((cell) => cell.startsWith('"')));
  if (quoted) return [`the quotes in row ${quoted.number} reach the job`, ', and hold nothing together'];
  const shifted = rows.find(({ text }) => (separator === ',' ? /\s,/ : /\t\t/).test(text));
  if (shifted) return [`the values of row ${shifted.number} land in the wrong columns`];
  const long = rows.find(({ text }) => text.split(separator).length > variables.length);
  return long && [`row ${long.number} has more cells than there are names`, gets(long.text, variables.length - 1)];
}

interface Misreading {
  faults: Fault[];
  /** Cells come out wrong, which is worse than a needless job. */
  garblesCells: boolean;
}

/** Each list's faults as they were last found, and the statement that they were found for. */
const found = new WeakMap<string[], Misreading & { statement: string }>();

function faultsOf(items: string[], at: Queue, path: string): Misreading {
  if (found.get(items)?.statement !== at.text) {
    const list = {
      lines: slicePositions(items.length, at.slice).map((place) => ({ number: place + 1, text: items[place]! })),
      variables: listedTable(at).columns,
      isCsv: /\.[ct]sv$/i.test(path),
    };
    const separator = separatorOf(list);
    const faults = [wrongSplit(list, separator), heading(list, separator), emptyRows(list)];
    const garblesCells = faults[0] !== undefined;
    found.set(items, { statement: at.text, faults: faults.filter((fault) => fault !== undefined), garblesCells });
  }
  return found.get(items)!;
}

export const csvRows: Rule<Pick<Subject, 'doc' | 'world' | 'expansion'>> = {
  id: 'csv-rows',
  severity: 'warning',
  step: 'runs',
  description:
    '`queue a,b from cases.csv` with a heading, `,,` rows, semicolons, quotes, or a space in a cell. An error where a misread cell would go into a deck',
  fix: 'Read it as a table, in the window',
  replaces: ['row-splitting', 'queue-short-row', 'queue-blank-row', 'incomplete-row'],
  *check({ doc, world, expansion }) {
    for (const at of queuesOf(doc)) {
      if (at.source.kind !== 'file' || at.table !== undefined || !expansion.known) continue;
      const written = expansion.job(0).expand(at.source.path);
      const items = expansion.lists.get(JSON.stringify({ ...at.source, path: written }));
      // Perch's own item files are spelled for HTCondor.
      if (!items || written.endsWith('.items')) continue;
      const { faults, garblesCells } = faultsOf(items, at, written);
      if (faults.length === 0) continue;
      const words = faults.length === 1 ? faults[0]!.join('') : listInWords(faults.map(([brief]) => brief));
      const message = `HTCondor misreads ${written}: ${words}.`;
      const path = resolve(world.folder, written, world.platform);
      // A misread value is no file's name and no amount either, and its quotes break the arguments.
      const hasQuotes = items.some((item) => item.includes('"'));
      const fills = fillComments(doc);
      const covers = doc.statements
        .filter(
          (each) =>
            each.kind === 'command' &&
            (hasQuotes || each.key !== 'arguments') &&
            usesColumns(each.value, listedTable(at).columns),
        )
        .concat(fills)
        .map(({ range }) => range);
      const severity = garblesCells && fills.length ? 'error' : 'warning';
      // A job has one table, in its first queue statement.
      yield {
        at,
        message,
        severity,
        covers,
        fileFix: at === findQueue(doc) ? { kind: 'read-as-table', path } : undefined,
      };
    }
  },
};
