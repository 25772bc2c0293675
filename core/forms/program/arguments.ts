import { isNewSyntax, parseArguments, parseEnvironment, quoteWord, type Variable } from '../../submit/arguments.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue, setCommand } from '../../submit/edit.ts';
import type { Platform } from '../../submit/world.ts';
import type { Edit } from '../../text.ts';
import { fieldText, mayExpandToWords } from '../field-text.ts';
import { fromTwins, toTwins } from '../sweep/items.ts';
import { carriedBy, isCarrier, launchers, readLaunched, withCarets, withoutCarets, type Launched } from './launcher.ts';

/** A row that was not touched keeps its spelling: quoting `$(flags)` would make one argument of many. */
interface Spelled {
  written?: string;
}

export type Argument = Spelled & { text: string };
export type EnvironmentRow = Spelled & Variable;

/** The words of a well-formed value in the new syntax, with their quotes. */
function writtenWords(value: string): string[] {
  return value.slice(1, -1).match(/(?:'[^']*'|[^ \t\r\n'])+/g) ?? [];
}

function spell(text: string, doc?: SubmitDocument): string {
  const word = quoteWord(doc ? toTwins(text, doc) : text);
  return mayExpandToWords(text) && !word.startsWith("'") ? `'${word}'` : word;
}

/** The program's own, without a launcher's. Undefined where the value can't be split into rows. */
export function readArguments(doc: SubmitDocument): Argument[] | undefined {
  const value = fieldText(commandValue(doc, 'arguments'));
  const parsed = parseArguments(value);
  if (!parsed.ok) return undefined;
  const words = parsed.syntax === 'new' ? writtenWords(value) : parsed.args.map(quoteWord);
  const system = readLaunched(doc)?.system;
  const variables = readEnvironment(doc, 'win32') ?? [];
  return parsed.args
    .map((text, index) => ({
      text: carriedBy(text, variables) ?? fromTwins(system === 'windows' ? withoutCarets(text) : text, doc),
      written: words[index],
    }))
    .slice(system ? launchers[system].options.length + 1 : 0);
}

/** A new row that is still empty is left out. A value in the old syntax stays in it until a word needs quotes. */
export function argumentsValue(
  doc: SubmitDocument,
  rows: readonly Argument[],
  launched: Launched | undefined,
): string | undefined {
  const isForCmd = launched?.system === 'windows';
  const keepsCarets = isForCmd === (readLaunched(doc)?.system === 'windows');
  const own = rows
    .filter(({ text, written }) => text || written)
    .map(({ text, written }) =>
      written && (keepsCarets || (withCarets(text) === text && !isCarrier(written)))
        ? written
        : spell(isForCmd ? withCarets(text) : text, doc),
    );
  const words = launched ? [...launchers[launched.system].options.map(quoteWord), launched.program, ...own] : own;
  if (words.length === 0) return undefined;
  const before = commandValue(doc, 'arguments');
  const value = words.join(' ');
  return before && !isNewSyntax(before) && !/['"]/.test(value) ? value : `"${value}"`;
}

export function writeArguments(doc: SubmitDocument, rows: readonly Argument[]): Edit[] {
  return setCommand(doc, 'arguments', argumentsValue(doc, rows, readLaunched(doc)));
}

/** `platform` is the submitter's, which decides what separates variables in the old syntax. */
export function readEnvironment(doc: SubmitDocument, platform: Platform): EnvironmentRow[] | undefined {
  const value = fieldText(commandValue(doc, 'environment'));
  const parsed = parseEnvironment(value, platform);
  if (!parsed.ok || !parsed.variables.every(({ name }) => isVariableName(name) && !name.includes('$')))
    return undefined;
  const words = isNewSyntax(value) ? writtenWords(value) : [];
  return parsed.variables.map(({ name, value }, index) => ({
    name,
    value: fromTwins(value, doc),
    written: words[index],
  }));
}

export function isVariableName(name: string): boolean {
  return /^[^\s='"]+$/.test(name);
}

/** A row without a usable name is left out. */
export function environmentValue(rows: readonly EnvironmentRow[], doc?: SubmitDocument): string | undefined {
  const words = rows
    .filter(({ name }) => isVariableName(name.trim()))
    .map(({ name, value, written }) => written ?? `${name.trim()}=${value && spell(value, doc)}`);
  return words.length > 0 ? `"${words.join(' ')}"` : undefined;
}

export function writeEnvironment(doc: SubmitDocument, rows: readonly EnvironmentRow[]): Edit[] {
  return setCommand(doc, 'environment', environmentValue(rows, doc));
}
