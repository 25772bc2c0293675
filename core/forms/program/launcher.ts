// HTCondor takes `executable` for a file and does not search the PATH. The machine's own shell does, so it wraps such a program.
import { parseArguments, type Variable } from '../../submit/arguments.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue } from '../../submit/edit.ts';
import { sameName } from '../../text.ts';
import { readFlag } from '../field-text.ts';

export type System = 'windows' | 'linux';

export const systemNames: Record<System, string> = { windows: 'Windows', linux: 'Linux' };

/** Each passes on the program's exit code. */
export const launchers: Record<System, { executable: string; options: string[] }> = {
  windows: { executable: 'C:\\Windows\\System32\\cmd.exe', options: ['/d', '/c'] },
  // A job starts with no PATH, and sh keeps its default to itself unless told. Python needs it to find itself.
  linux: { executable: '/bin/sh', options: ['-c', 'export PATH; exec "$0" "$@"'] },
};

/** A program that the machine looks for on its PATH. */
export interface Launched {
  system: System;
  program: string;
}

export const isBareName = (program: string): boolean => /^[\p{L}\w][\p{L}\w.+-]*$/u.test(program);

export const isCmd = (executable: string): boolean => sameName(executable, launchers.windows.executable);

export function launchedBy(executable: string, args: readonly string[]): Launched | undefined {
  const system = (['windows', 'linux'] as const).find((each) => sameName(launchers[each].executable, executable));
  if (!system) return undefined;
  const { options } = launchers[system];
  const program = args[options.length] ?? '';
  const isWrapped = options.every((option, index) => option === args[index]) && isBareName(program);
  return isWrapped && program !== 'call' ? { system, program } : undefined;
}

export function readLaunched(doc: SubmitDocument): Launched | undefined {
  const parsed = parseArguments(commandValue(doc, 'arguments') ?? '');
  const isSent = readFlag(commandValue(doc, 'transfer_executable'), true);
  return parsed.ok && isSent === false ? launchedBy(commandValue(doc, 'executable') ?? '', parsed.args) : undefined;
}

/** HTCondor puts such a word in quotes for Windows. */
export const getsQuotes = (word: string): boolean => /[ \t"]/.test(word);

/** Changes the stretches of a word that cmd.exe sees outside quotes. To it, every quote opens or closes. */
function outsideQuotes(word: string, change: (stretch: string) => string): string {
  if (word.includes('$$(')) return word;
  const first = getsQuotes(word) ? 1 : 0;
  return word
    .split('"')
    .map((stretch, index) => (index % 2 === first ? change(stretch) : stretch))
    .join('"');
}

/** So that cmd.exe hands the word on as it is. */
export const withCarets = (word: string): string => outsideQuotes(word, (text) => text.replace(/[&|<>^]/g, '^$&'));
export const withoutCarets = (word: string): string => outsideQuotes(word, (text) => text.replace(/\^(.)/g, '$1'));

/** Whether the text has anything that cmd.exe could act on. */
export const actsInCmd = (text: string): boolean => /[&|<>^]|%[A-Za-z_][^%\s]*%/.test(text);

const CARRIER = 'PERCH_ARG_';
export const isCarrier = (word: string): boolean => word.startsWith(`%${CARRIER}`);

/**
 * A variable that takes an argument past cmd.exe, where carets can't be written in, as in a sweep's cell. cmd.exe fills it
 * in once, and the quotes that come with it hold the text together.
 */
export function carrierOf(text: string, taken: readonly Variable[]): Variable {
  let number = 1;
  while (taken.some(({ name }) => sameName(name, CARRIER + number))) number++;
  return { name: CARRIER + number, value: `"${text}"` };
}

/** The argument that a word stands for, if it names a carrier. */
export function carriedBy(word: string, variables: readonly Variable[]): string | undefined {
  const carrier = isCarrier(word) ? variables.find(({ name }) => word === `%${name}%`) : undefined;
  return /^"(.*)"$/.exec(carrier?.value ?? '')?.[1];
}

/** The place of the first word in which cmd.exe would act on a sign, or -1. */
export function exposedToCmd(words: readonly string[]): number {
  let isQuoted = false;
  return words.findIndex((word) => {
    const passed = getsQuotes(word) ? `"${word}"` : word;
    for (let index = 0; index < passed.length && !word.includes('$$('); index++) {
      const letter = passed[index]!;
      if (letter === '"') isQuoted = !isQuoted;
      else if (!isQuoted && letter === '^' && /[&|<>^%!()]/.test(passed[index + 1] ?? '')) index++;
      else if (!isQuoted && '&|<>^'.includes(letter)) return true;
    }
    return false;
  });
}
