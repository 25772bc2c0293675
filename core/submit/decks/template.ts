// What one template's macros are filled with, job by job.
import { toBytes } from '../../classad/bytes.ts';
import { shortened } from '../../words.ts';
import { commandTable } from '../command-table.ts';
import { commandKey } from '../commands.ts';
import type { ExpandedJob } from '../jobs/expand.ts';
import { hasLatePart } from '../late.ts';
import { isDecimal, macroReal } from '../macros/numbers.ts';
import type { DeckScan, World } from '../world.ts';
import { fieldValue, type FieldValue } from './fields.ts';
import { findMacros, type DeckMacro } from './fills.ts';

export interface TemplateMacro extends DeckMacro {
  /** The first on which it stands. */
  line: number;
  count: number;
  /** What it names. Undefined for one that stays as it is. */
  kind: 'column' | 'macro' | undefined;
}

/** A value that its field can't take. */
interface Misfit {
  macro: TemplateMacro;
  /** Given the name of its row. */
  inWords(row: string): string;
}

const FIELDS_KEPT = 1000;

/** Gives the text that a macro formats, or that it is. */
function cellReader({ call, name, text, kind }: TemplateMacro): (job: ExpandedJob) => string {
  const plain = `$(${name})`;
  const source = /^(?:REAL|INT|STRING)$/.test(call) ? plain : text;
  // `value` is quicker, but takes a command's other names for it, and passes over a fault in a macro.
  const isCell = source === plain && kind === 'column' && !commandTable.has(commandKey(name));
  return isCell ? (job) => job.value(name)! : (job) => job.expand(source);
}

/** A template as the jobs of one queue statement see it. */
export class Template {
  readonly scan: DeckScan;
  /** In the scan's order. */
  readonly macros: TemplateMacro[];
  readonly #name: string;
  readonly #world: World;
  readonly #cells: ((job: ExpandedJob) => string)[];
  /** For each macro, by cell. Most columns repeat a few values. */
  readonly #fields: Map<string, FieldValue>[];

  constructor(name: string, scan: DeckScan, job: ExpandedJob, world: World) {
    this.scan = scan;
    this.#name = name;
    this.#world = world;
    const kinds = new Map<string, TemplateMacro['kind']>();
    for (const each of ['process', ...job.names()]) kinds.set(each.toLowerCase(), 'macro');
    for (const each of Object.keys(job.row)) kinds.set(each.toLowerCase(), 'column');
    this.macros = scan.macros.map((found) => {
      const macro = findMacros(found.text)[0]!;
      return { ...macro, ...found, kind: kinds.get(macro.name.toLowerCase()) };
    });
    this.#cells = this.macros.map(cellReader);
    this.#fields = this.macros.map(() => new Map());
  }

  /** A text for each macro, which for one that is not filled is the macro itself. */
  valuesFor(job: ExpandedJob, onMisfit: (misfit: Misfit) => void): string[] {
    return this.macros.map((macro, place) => {
      if (!macro.kind) return macro.text;
      const cell = this.#cells[place]!(job);
      const known = this.#fields[place]!;
      const field = known.get(cell) ?? this.#fieldOf(macro, cell);
      if (known.size < FIELDS_KEPT) known.set(cell, field);
      if ('text' in field) return field.text;
      const inWords = (row: string): string => {
        const where = `${macro.text} on line ${macro.line.toLocaleString('en')} of ${this.#name}`;
        const subject = cell.trim() ? `${macro.name} is ${shortened(cell)}, which` : macro.name;
        return `${field.problem === 'bad-format' ? where : `${row}: for ${where}, ${subject}`} ${field.words}.`;
      };
      onMisfit({ macro, inWords });
      return macro.text;
    });
  }

  bytesWith(values: readonly string[]): number {
    const isUtf16 = this.scan.encoding.startsWith('utf-16');
    const bytesOf = (text: string): number => (isUtf16 ? 2 * text.length : toBytes(text).length);
    return this.macros.reduce(
      (sum, { text, count }, place) => sum + count * (bytesOf(values[place]!) - bytesOf(text)),
      this.scan.bytes,
    );
  }

  #fieldOf(macro: TemplateMacro, cell: string): FieldValue {
    const { encoding } = this.scan;
    // That is a fault of the file, and not of a row.
    if (hasLatePart(cell)) return { text: cell };
    if (encoding === 'other' && /[^\0-\x7f]/.test(cell)) {
      const words =
        'has a letter that Perch can’t write in that file’s encoding. Spell it without, or save the file as UTF-8';
      return { problem: 'not-a-number', words };
    }
    // A macro of the file's may be arithmetic. A cell never is: Nastran's 1.2-5 must not become -3.8.
    const isSum = macro.kind === 'macro' && /^(?:REAL|INT)$/.test(macro.call) && !isDecimal(cell.trim());
    const sum = isSum ? macroReal(cell, this.#world) : undefined;
    return fieldValue(macro, sum === undefined ? cell : String(sum), encoding.startsWith('utf-16'));
  }
}
