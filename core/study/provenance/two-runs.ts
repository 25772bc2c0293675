// What a run was made from, as the window shows it, and how two runs differ.
import { sizeInWords } from '../../words.ts';
import type { Excerpts } from './excerpts.ts';
import { commandChanges, UNKNOWN, type InputUsed, type MadeFrom } from './made-from.ts';
import type { Job } from '../submission.ts';
import type { Reading } from '../values/value.ts';

export interface RunFacts {
  submission: number;
  connection: string;
  job: Job;
  /** False for a run of an earlier release whose row, command and inputs can no longer be told. */
  isRecorded: boolean;
  row: [column: string, cell: string][];
  /** Its program and arguments. */
  command: string;
  inputs: RunInput[];
  /** Beyond `inputs`. */
  moreInputs: number;
}

export interface RunInput extends Pick<InputUsed, 'kind' | 'name' | 'path'> {
  bytes: number | null;
  /** Whether the file at `path` still has the same bytes. Null where only its size was recorded. */
  isAsToday: boolean | null;
}

export const inputNote = ({ kind, bytes, isAsToday }: RunInput): string =>
  [
    kind === 'deck' && 'filled from the row',
    bytes !== null && sizeInWords(bytes),
    isAsToday === false && 'changed or gone since',
  ]
    .filter(Boolean)
    .join(', ');

/** Files of each run that stand for each other, by their names in the job's folder. */
export interface FilePair {
  label: string;
  names: [string | undefined, string | undefined];
  isDeck: boolean;
}

export interface Comparison {
  sides: [RunFacts, RunFacts];
  /** Of the submit file, as each was sent. */
  text: FileDifference;
  values: { name: string; readings: [Reading, Reading] }[];
  /** Of the inputs, program and command, from the first run to the second. */
  changes: string[];
  files: FilePair[];
}

export const LARGEST_COMPARED_BYTES = 8 * 2 ** 20;

/** `words` says why there are no texts to show. */
export type FileDifference = Excerpts | { words: string };

/** What stands in for a digest has a space in it. */
export const isExact = (digest: string): boolean => digest !== UNKNOWN && !digest.includes(' ');

function inputChange(a: InputUsed | undefined, b: InputUsed | undefined): string | undefined {
  const name = (file: InputUsed): string => (file.kind === 'deck' ? `The template ${file.path}` : file.path);
  if (!a || !b) return `${name((a ?? b)!)} went only to ${a ? 'A' : 'B'}.`;
  const [subject, s] = a.path === b.path ? [name(a), 's'] : [`${name(a)} and ${b.path}`, ''];
  if (isExact(a.digest) && isExact(b.digest)) return a.digest === b.digest ? undefined : `${subject} differ${s}.`;
  if (a.bytes >= 0 && b.bytes >= 0 && a.bytes !== b.bytes) return `${subject} differ${s}.`;
  const isOneCopy = a.path === b.path && a.digest === b.digest && a.digest !== UNKNOWN;
  return isOneCopy ? undefined : `${subject} may differ: Perch has no record of the contents.`;
}

const CHANGES_SHOWN = 30;

/** What differs, but for the row and the arguments, which stand side by side, and where the results go. */
export function makingChanges(a: MadeFrom | undefined, b: MadeFrom | undefined): string[] {
  if (!a || !b) return [`Perch has no record of what ${a ? 'B' : 'A'} was made from.`];
  const byName = ({ files }: MadeFrom): Map<string, InputUsed> =>
    new Map(files.map((file) => [`${file.kind === 'deck'} ${file.name}`, file]));
  const [first, second] = [byName(a), byName(b)];
  const names = [...new Set([...first.keys(), ...second.keys()])];
  const rest = ({ command }: MadeFrom): Pick<MadeFrom, 'command' | 'macros'> => ({
    command: { ...command, arguments: '', initialdir: '', output: '', error: '', transfer_output_remaps: '' },
    macros: {},
  });
  const changes = [
    ...commandChanges(rest(a), rest(b)).map(({ words }) => `From A to B, ${words}.`),
    ...names.flatMap((name) => inputChange(first.get(name), second.get(name)) ?? []),
  ];
  const more = changes.splice(CHANGES_SHOWN).length;
  return more ? [...changes, `And ${more.toLocaleString('en')} more.`] : changes;
}

/** A run's files by name, and the cells of its row. */
export interface Named {
  names: string[];
  cells: string[];
}

/** Files pair by name, or else by what is left of it without the case's own cells and numbers, where that is unique. */
export function pairNames(first: Named, second: Named): FilePair['names'][] {
  function byStem({ names, cells }: Named, others: string[]): Map<string, string[]> {
    const taken = new Set(others);
    const words = cells.filter((cell) => /\D/.test(cell)).sort((a, b) => b.length - a.length);
    const stemOf = (name: string): string => {
      const [, start = '', ending = ''] = /^(.*?)(\.[^./]*)?$/s.exec(name)!;
      // Only a whole word, or the case "a" would be found in every name.
      const bare = words.reduce((rest, word) => rest.replace(asWord(word), '*'), start);
      return bare.replace(/[\d.*]*[\d*]/g, '*') + ending;
    };
    return Map.groupBy(
      names.filter((name) => !taken.has(name)),
      stemOf,
    );
  }
  const [ours, theirs] = [byStem(first, second.names), byStem(second, first.names)];
  const partners = new Map<string, string>(second.names.map((name) => [name, name]));
  for (const [stem, names] of ours) {
    if (names.length === 1 && theirs.get(stem)?.length === 1) partners.set(names[0]!, theirs.get(stem)![0]!);
  }
  const pairs = first.names.map((name): FilePair['names'] => [name, partners.get(name)]);
  const paired = new Set(pairs.map(([, name]) => name));
  return [
    ...pairs,
    ...second.names.flatMap((name): FilePair['names'][] => (paired.has(name) ? [] : [[undefined, name]])),
  ];
}

const asWord = (word: string): RegExp =>
  new RegExp(`(?<!\\p{L})${word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?!\\p{L})`, 'gu');

/** Such as "+0.5 (+12.5 %)". Empty where they are the same, or one is missing. */
export function changeInWords(from: number | string | null, to: number | string | null): string {
  if (from === null || to === null || from === to) return '';
  if (typeof from !== 'number' || typeof to !== 'number') return 'Differs';
  const signed = (amount: number, digits: number): string =>
    `${amount > 0 ? '+' : ''}${Number(amount.toPrecision(digits))}`;
  return signed(to - from, 6) + (from ? ` (${signed(((to - from) / Math.abs(from)) * 100, 3)} %)` : '');
}
