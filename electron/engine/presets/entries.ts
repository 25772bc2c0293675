import { distance } from 'fastest-levenshtein';
import * as v from 'valibot';
import { isSecretName, type SiteFileProblem } from '../../../core/presets/presets.ts';
import { listInWords } from '../../../core/words.ts';

/** The way to a value from the top of the file. */
export type Path = (string | number)[];

type Fields = Record<string, unknown>;
type EntrySchema = v.GenericSchema & { entries: Fields };

const isFields = (value: unknown): value is Fields => typeof value === 'object' && !!value && !Array.isArray(value);

/** The key that a slip of the fingers, or another way to spell it, would explain. */
function nearestKey(written: string, known: readonly string[]): string | undefined {
  const key = written
    .slice(0, 40)
    .toLowerCase()
    .replace(/[\s_-]/g, '');
  const letters = (word: string): string => [...word].sort().join('');
  const slips = (word: string): number => (letters(word) === letters(key) ? 0 : distance(word, key));
  const [nearest] = known.toSorted((a, b) => slips(a.toLowerCase()) - slips(b.toLowerCase()));
  if (slips(nearest!.toLowerCase()) <= (key.length > 5 ? 2 : 1)) return nearest;
  return known.find((each) => key.startsWith(each.toLowerCase()));
}

/** Reads the file one entry at a time, so that a fault costs only its own entry. No problem quotes a value. */
export class Entries {
  readonly problems: SiteFileProblem[] = [];
  readonly #lineOf: (path: Path) => number | undefined;

  constructor(lineOf: (path: Path) => number | undefined) {
    this.#lineOf = lineOf;
  }

  report(severity: SiteFileProblem['severity'], path: Path, message: string): void {
    this.problems.push({ severity, line: this.#lineOf(path), message });
  }

  /** The keys that have a value. Undefined where it is not a set of keys. */
  fields(value: unknown, path: Path, known: string[]): Fields | undefined {
    if (!isFields(value)) {
      this.report('error', path, `This must be lines such as “${known[0]}: …”, so it is left out.`);
      return undefined;
    }
    for (const key of Object.keys(value)) if (!known.includes(key)) this.#reportUnknown(key, path, known);
    return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== '' && each !== null));
  }

  /** `noun` names what a fault leaves out. */
  value<Schema extends v.GenericSchema>(
    schema: Schema,
    value: unknown,
    path: Path,
    noun: string,
  ): v.InferOutput<Schema> | undefined {
    if (value === undefined) return undefined;
    const { success, output, issues } = v.safeParse(schema, value, { abortPipeEarly: true });
    if (success) return output;
    for (const issue of issues) {
      const place = [...path, ...(issue.path ?? []).map(({ key }) => String(key))];
      const key = place.at(-1);
      const fault = issue.input === undefined ? 'is missing.' : issue.message;
      const subject = typeof key === 'string' ? `“${key}”` : 'An entry';
      this.report('error', place, `${subject} ${fault} The ${noun} is left out.`);
    }
    return undefined;
  }

  entry<Schema extends EntrySchema>(
    schema: Schema,
    value: unknown,
    path: Path,
    noun: string,
  ): v.InferOutput<Schema> | undefined {
    return this.value(schema, this.fields(value, path, Object.keys(schema.entries)), path, noun);
  }

  list<Item>(value: unknown, path: Path, read: (each: unknown, path: Path) => Item | undefined): Item[] {
    if (Array.isArray(value)) return value.flatMap((each, index) => read(each, [...path, index]) ?? []);
    if (value)
      this.report('error', path, `“${path.at(-1)}” must be a list, with “- ” before each entry. It is left out.`);
    return [];
  }

  #reportUnknown(key: string, path: Path, known: string[]): void {
    const place = [...path, key];
    if (isSecretName(key)) {
      const message = `Every user can read this file, so “${key}” is never used. Take it out, and change that secret.`;
      return this.report('error', place, message);
    }
    const meant = nearestKey(key, known);
    const hint = meant ? `Did you mean “${meant}”?` : `The keys here are ${listInWords(known)}.`;
    this.report('error', place, `This Perch does not know “${key.slice(0, 40)}”, and ignores it. ${hint}`);
  }
}
