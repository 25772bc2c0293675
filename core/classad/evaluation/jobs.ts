// Functions about a job's arguments, environment and owner.
import { joinAdWords, splitAdWords } from '../ad-words.ts';
import { Abandoned } from '../limits.ts';
import { toInt32 } from '../numbers.ts';
import { ERROR, isList, type Scope, type Value } from '../value.ts';
import { areStrings, eager, strict, type Builtins } from './builtin.ts';
import type { Evaluation } from './evaluate.ts';
import { listOf } from './structures.ts';

const spaces = /[ \t\r\n]/;
const syntaxOf = (values: Value[]): number | undefined =>
  values.length === 1 ? 2 : typeof values[1] === 'bigint' ? toInt32(values[1]) : undefined;

function argsToList(values: Value[], run: Evaluation): Value {
  const [text] = values;
  const syntax = syntaxOf(values);
  if (typeof text !== 'string' || (syntax !== 1 && syntax !== 2)) return ERROR;
  const words = syntax === 2 ? splitAdWords(text) : text.split(spaces).filter((word) => word !== '');
  return words ? listOf(words, run) : ERROR;
}

function listToArgs(values: Value[], run: Evaluation, scope: Scope): Value {
  const [list] = values;
  const syntax = syntaxOf(values);
  if (!isList(list) || (syntax !== 1 && syntax !== 2)) return ERROR;
  const words = list.items.map((item) => run.item(list, item, scope));
  if (!areStrings(words)) return ERROR;
  if (syntax === 2) return joinAdWords(words);
  return words.some((word) => spaces.test(word)) ? ERROR : words.join(' ').trimStart();
}

/** `NAME=value` entries in order of name, the last of each name counting. One with `$$` may do without a value. */
function environmentOf(entries: string[]): Value {
  const byName = new Map<string, string>();
  for (const entry of entries) {
    const equals = entry.indexOf('=');
    if (equals === 0 || (equals < 0 && !entry.includes('$$'))) return ERROR;
    byName.set(equals < 0 ? entry : entry.slice(0, equals), entry);
  }
  return joinAdWords([...byName.keys()].sort().map((name) => byName.get(name)!));
}

/** Entries are separated by semicolons, or by the mark that the text starts with. */
function convertEnvironment([text]: Value[]): Value {
  if (typeof text !== 'string') return ERROR;
  const separator = /^[!#$%&*+,\-/:<>?@^`|~]/.exec(text)?.[0] ?? ';';
  const entries = text.replaceAll(separator, '\n').split('\n');
  return environmentOf(entries.map((entry) => entry.trimStart()).filter((entry) => entry !== ''));
}

function mergeEnvironment(values: Value[]): Value {
  const texts = values.filter((value) => value !== undefined);
  // An empty entry is refused, which is what a text with an open quote deserves.
  return areStrings(texts) ? environmentOf(texts.flatMap((text) => splitAdWords(text) ?? [''])) : ERROR;
}

/** Answers as a pool without user maps does. */
function userMap([map, user, , fallback]: Value[], run: Evaluation): Value {
  if (map === ERROR || user === ERROR) return ERROR;
  if (areStrings([map, user])) run.context.onUnknown?.("it depends on the pool's user maps");
  return fallback;
}

/** Answers as a pool does by default, with the lookup turned off. */
function userHome(values: Value[], run: Evaluation): Value {
  if (values.length < 1 || values.length > 2) throw new Abandoned();
  const [user, fallback] = values;
  if (typeof user === 'string') run.context.onUnknown?.("it depends on the pool's user accounts");
  if (typeof fallback === 'string' && fallback !== '') return fallback;
  return user === undefined || typeof user === 'string' ? undefined : ERROR;
}

export const jobFunctions: Builtins = {
  argsToList: eager(1, 2, argsToList),
  listToArgs: eager(1, 2, listToArgs),
  envV1ToV2: strict(1, 1, convertEnvironment),
  mergeEnvironment: eager(0, Infinity, mergeEnvironment),
  userMap: eager(2, 4, userMap),
  userHome: eager(0, Infinity, userHome),
};
