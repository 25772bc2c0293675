import { fromBytes, toBytes } from '../bytes.ts';
import { checkStringLength } from '../limits.ts';
import { compileRegex } from '../regex/regex.ts';
import { ERROR, isList, type Scope, type Value } from '../value.ts';
import { areStrings, ofStrings, strict, type Builtin, type Builtins } from './builtin.ts';
import type { Evaluation } from './evaluate.ts';
import { stringListItems } from './string-lists.ts';

const flagsOf = (options: string): string => options.replace(/[^imsx]/g, '');

/** A test of texts against the pattern, or undefined when the pattern is not valid. */
function matcher(pattern: string, options: string, run: Evaluation): ((text: string) => boolean) | undefined {
  const regex = compileRegex(toBytes(pattern), flagsOf(options), run);
  return regex && ((text) => regex.match(toBytes(text), run) !== undefined);
}

function matches(values: Value[], run: Evaluation): Value {
  if (!areStrings(values)) return ERROR;
  return matcher(values[0]!, values[2] ?? '', run)?.(values[1]!) ?? ERROR;
}

/** A pattern that is not valid matches no item. */
function matchesMember([pattern, list, options = '']: Value[], run: Evaluation, scope: Scope): Value {
  if (typeof pattern !== 'string' || !isList(list) || typeof options !== 'string') return ERROR;
  const test = matcher(pattern, options, run);
  let otherwise: Value = false;
  for (const item of list.items) {
    const text = run.contained(() => run.item(list, item, scope));
    if (text === undefined) otherwise = undefined;
    else if (typeof text !== 'string') return ERROR;
    else if (test?.(text)) return true;
  }
  return otherwise;
}

function matchesStringListMember([pattern, list, delimiters, options = '']: string[], run: Evaluation): Value {
  const test = matcher(pattern!, options.toLowerCase(), run);
  if (!test) return ERROR;
  const items = stringListItems(list!, delimiters);
  return items.length === 0 ? undefined : items.some(test);
}

/** The option `f` keeps the text around the matches, and `g` goes on after the first. */
function substitution(impliedOptions: string): Builtin {
  return strict(3, 4, (values, run) => {
    if (!areStrings(values)) return ERROR;
    const [pattern = '', subject = '', template = '', given = ''] = values.map(toBytes);
    const options = given + impliedOptions;
    const regex = compileRegex(pattern, flagsOf(options), run);
    if (!regex) return ERROR;
    const keepsRest = options.includes('f');
    const highestGroup =
      template
        .match(/(?<=\\)\d/g)
        ?.sort()
        .at(-1) ?? 0;
    let output = '';
    let position = 0;
    // Once a match has been empty, the next must not be, or the search would stand still.
    let mustAdvance = false;
    do {
      const match = regex.match(subject, run, position, mustAdvance);
      if (match) {
        if (match.findLastIndex((place) => place >= 0) < 2 * Number(highestGroup)) return ERROR;
        if (keepsRest) output += subject.slice(position, match[0]);
        run.spend(20 + template.length);
        for (const [index, part] of template.split(/\\(\d)/).entries()) {
          output += index % 2 ? subject.substring(match[2 * Number(part)]!, match[2 * Number(part) + 1]) : part;
          checkStringLength(output.length);
        }
        position = match[1]!;
        mustAdvance ||= match[0] === match[1];
      } else if (mustAdvance) {
        // After an empty match at the very end, HTCondor steps past the text and fails.
        if (position >= subject.length) return ERROR;
        output += subject[position++];
        mustAdvance = false;
      } else break;
    } while (options.includes('g'));
    return fromBytes(keepsRest ? output + subject.slice(position) : output);
  });
}

export const patternFunctions: Builtins = {
  regexp: strict(2, 3, matches),
  regexpMember: strict(2, 3, matchesMember),
  stringList_regexpMember: ofStrings(2, 4, matchesStringListMember),
  regexps: substitution(''),
  replace: substitution('f'),
  replaceAll: substitution('fg'),
};
