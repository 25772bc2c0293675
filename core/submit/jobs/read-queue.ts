import { rememberingLast } from '../../remember.ts';
import { plural } from '../../words.ts';
import type { Queue } from '../document.ts';
import { LineReader, trimSpace } from '../lines.ts';
import { macroInteger } from '../macros/numbers.ts';
import { parseQueueHeader, withLines, type QueueHeader, type QueueSource } from '../queue-header.ts';
import { limits, quoted, Refusal } from '../refusal.ts';
import { readsAs25 } from '../world.ts';
import { glob } from './glob.ts';
import type { Reading } from './reading.ts';
import { plainFormat, readTable, slicePositions, splitRow, UNIT_SEPARATOR, type RowFormat } from './rows.ts';

/** One analysis expands a file several times over, and each edit starts another. */
const linesOf = rememberingLast((text): string[] => {
  if (!text) return [];
  // Most lists continue no line, and plain splitting is several times quicker.
  if (!/\\\s*$/m.test(text)) return text.replace(/\n$/, '').split('\n').map(trimSpace);
  const reader = new LineReader(text);
  const lines: string[] = [];
  for (let line = reader.next('row'); line; line = reader.next('row')) lines.push(line.text);
  return lines;
});

function matchingItems(
  source: QueueSource & { kind: 'matching' },
  queue: Queue,
  reading: Reading,
): string[] | undefined {
  const folders = reading.setting('SubmitMatchDirectories', 'submit_match_directories');
  if (folders && !/^(?:never|no|false|only|yes|true)$/i.test(folders)) {
    throw new Refusal('queue', `Set submit_match_directories to yes, no or only, not ${quoted(folders)}.`);
  }
  const only = source.only ?? (/^only$/i.test(folders) ? 'dirs' : /^[nf]/i.test(folders) ? 'files' : 'any');
  const found = source.patterns.map((pattern) =>
    glob(pattern, reading.world, reading.lookup)?.filter(
      (path) => only === 'any' || /[\\/]$/.test(path) === (only === 'dirs'),
    ),
  );
  if (!found.every((paths) => paths !== undefined)) return undefined;
  const unmatched = source.patterns.find((_, index) => !found[index]!.length);
  if (unmatched !== undefined) {
    const message = `Nothing matches ${quoted(unmatched)}, so it makes no jobs. Check the pattern and the folder.`;
    if (reading.isOn('SubmitFailEmptyMatches', 'submit_fail_empty_matches')) throw new Refusal('queue', message);
    reading.report.add('warning', 'queue-no-match', message, queue);
  }
  const keepsRepeats = reading.isOn('SubmitAllowDuplicateMatches', 'submit_allow_duplicate_matches');
  return keepsRepeats ? found.flat() : [...new Set(found.flat())];
}

/** The items before any slice, or undefined where they can't be known yet. */
function itemsOf(source: QueueSource, queue: Queue, reading: Reading): string[] | undefined {
  switch (source.kind) {
    case 'none':
      return [''];
    case 'list':
      return source.items;
    case 'rows':
      return source.rows;
    case 'matching':
      return matchingItems(source, queue, reading);
    case 'file':
    case 'command': {
      if (source.kind === 'file' && source.path === '-') {
        throw new Refusal(
          'queue',
          'Perch cannot read items from standard input. Put them in a file, and name it here.',
        );
      }
      if (source.kind === 'file' && !source.path) return [];
      const text =
        source.kind === 'file' ? reading.fileText(source.path) : reading.commandOutput(source.command, queue);
      return text === undefined ? undefined : linesOf(text);
    }
  }
}

/** What one queue statement asks for: `repeats` jobs for each row. */
export interface QueuedRows {
  variables: string[];
  rows: string[][];
  /** By its place in `rows`, how many values each short or empty row has of its own. */
  given?: Map<number, number>;
  /** Each row's place among the items before the slice, which is its `$(ItemIndex)`. */
  positions: number[];
  repeats: number;
}

export function tooManyJobs(): Refusal {
  return new Refusal(
    'job-limit',
    `This makes more than ${plural(limits.jobs, 'job')}. Split the work into smaller submissions.`,
  );
}

function repeatsOf({ count }: QueueHeader, queue: Queue, reading: Reading): number {
  const repeats = count ? macroInteger(count, reading.world) : 1n;
  if (repeats === undefined || repeats < 0n) {
    throw new Refusal(
      'queue',
      `${quoted(count)} is not a number of jobs. Write "queue 10", "queue name in (a, b)" or "queue name from list.txt".`,
    );
  }
  if (repeats > limits.jobs) throw tooManyJobs();
  if (repeats > 0n || !readsAs25(reading.world)) return Number(repeats);
  reading.report.add('warning', 'queue-zero', 'HTCondor 25 reads a count of 0 as 1.', queue);
  return 1;
}

type Selection = Omit<QueuedRows, 'rows' | 'repeats'>;

interface Split extends Pick<QueuedRows, 'rows' | 'given'> {
  /** The first position of an empty row, and of one with too few values. */
  blank?: number;
  short?: number;
}

/** Splits each row, filling in missing values as condor_submit does. */
function split(
  items: string[],
  { variables, positions }: Selection,
  format: RowFormat,
  is25: boolean,
  knowsUnits: boolean,
): Split {
  const unitFormat = { separators: UNIT_SEPARATOR, trims: true };
  let blank: number | undefined;
  let short: number | undefined;
  let previous: string[] = [];
  const given = new Map<number, number>();
  const rows = positions.map((position, place) => {
    const item = items[position]!;
    const values =
      is25 && !item
        ? []
        : splitRow(item, variables.length, knowsUnits && item.includes(UNIT_SEPARATOR) ? unitFormat : format);
    if (!item) blank ??= position;
    else if (values.length < variables.length) short ??= position;
    if (!item || values.length < variables.length) given.set(place, item ? values.length : 0);
    while (values.length < variables.length) values.push(is25 && item ? '' : (previous[values.length] ?? ''));
    return (previous = values);
  });
  return { rows, given, blank, short };
}

/** Each list as it was last split, and everything else on which that depended. */
const splits = new WeakMap<string[], Split & { manner: string }>();

/** The rows' values, with a warning where they may surprise. */
function valuesOf(items: string[], selection: Selection, format: RowFormat, queue: Queue, reading: Reading): Split {
  const { variables, positions } = selection;
  const is25 = readsAs25(reading.world);
  const knowsUnits = format === plainFormat && (is25 || reading.materializesLate());
  const slice = [positions[0], positions[1], positions.length];
  const manner = JSON.stringify([variables.length, slice, format, is25, knowsUnits]);
  if (splits.get(items)?.manner !== manner)
    splits.set(items, { ...split(items, selection, format, is25, knowsUnits), manner });
  const { rows, given, blank, short } = splits.get(items)!;
  if (blank !== undefined) {
    const message = `Row ${blank + 1} of the list is empty, and HTCondor makes a job of it all the same. Delete the empty rows.`;
    reading.report.add('warning', 'queue-blank-row', message, queue);
  }
  if (short !== undefined) {
    const outcome = is25 ? 'are empty' : 'are kept from the row before';
    const advice = items[short]!.includes(';')
      ? 'Separate values with commas, not semicolons.'
      : 'Write $(NIL) for an empty value.';
    const message = `Row ${short + 1} of the list has fewer than ${variables.length} values, so the rest ${outcome}. ${advice}`;
    reading.report.add('warning', 'queue-short-row', message, queue);
  }
  return { rows, given };
}

/** A list from outside the text can change, so it is noted, and a rerun hands it back. */
function keptItems(source: QueueSource, queue: Queue, reading: Reading): string[] | undefined {
  if (!['file', 'command', 'matching'].includes(source.kind)) return itemsOf(source, queue, reading);
  const name = JSON.stringify(source);
  const items = reading.world.lists?.get(name) ?? itemsOf(source, queue, reading);
  if (items) reading.lists.set(name, items);
  return items;
}

/** Undefined where the rows can't be known yet. */
export function readQueue(queue: Queue, reading: Reading): QueuedRows | undefined {
  if (queue.isPastLimit) {
    const most = plural(limits.queueStatements, 'queue statement');
    throw new Refusal('job-limit', `Perch reads up to ${most}. Use one with a list.`);
  }
  const is25 = readsAs25(reading.world);
  const header = parseQueueHeader(reading.expand(queue.text), is25);
  const fault = header.fault ?? (queue.continues ? queue.fault : undefined);
  if (queue.table !== undefined && !is25) {
    throw new Refusal(
      'queue',
      `"from table" needs HTCondor 25. Name the columns instead: "queue a,b from [1:] list.csv".`,
    );
  }
  if (fault) throw new Refusal('queue', fault);
  if (header.continues !== queue.continues) {
    throw new Refusal('queue', 'Write the brackets of this list in the queue statement itself, not in a macro.');
  }
  let items = keptItems(withLines(header.source, queue.lines), queue, reading);
  const repeats = repeatsOf(header, queue, reading);
  if (!items) return undefined;
  if (header.source.kind === 'none') return { variables: [], rows: [[]], positions: [0], repeats };

  const table = header.table === undefined ? undefined : readTable(items, header.table);
  if (table?.warning) reading.report.add('warning', 'queue-table', table.warning, queue);
  items = table?.rows ?? items;
  const variables = table?.variables ?? (header.variables.length ? header.variables : ['Item']);
  const positions = slicePositions(items.length, header.slice);
  if (is25 && positions.length && (header.slice?.start ?? 0) < -items.length) {
    const message = 'The slice starts before the list, so HTCondor 25 makes one job with no values. Start it later.';
    reading.report.add('warning', 'queue-slice', message, queue);
    return { variables, rows: [variables.map(() => '')], positions: [0], repeats: 1 };
  }
  if (positions.length * repeats > limits.jobs) throw tooManyJobs();
  const { rows, given } = valuesOf(items, { variables, positions }, table?.format ?? plainFormat, queue, reading);
  return { variables, rows, given, positions, repeats };
}
