// Configuration that HTCondor can make no sense of.
import { JOIN_LABEL, wrappedInWords } from '../../checks/text/wrapped-lines.ts';
import { parseExpression } from '../../classad/parse.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import type { Edit, Range } from '../../text.ts';
import { definesMacrosOf, type ConfigRule } from './source.ts';

const expressions = /(?:^|\.)RANK$|^(?:SYSTEM_PERIODIC_(?:HOLD|RELEASE|REMOVE)|SUBMIT_REQUIREMENT_)(?!.*NAMES$)/i;

export const unreadableRule: ConfigRule = {
  id: 'unreadable-rule',
  severity: 'error',
  step: 'text',
  description: 'A transform’s line, a limit, a submit requirement or a `RANK` that does not parse',
  *check({ settings, transforms }) {
    for (const { name, setting, ignored, statements } of transforms) {
      const unknown = statements.filter(({ verb }) => verb === 'unknown');
      for (const { range } of unknown) {
        const message = `The scheduler can’t read this line of ${name}. Start it with REQUIREMENTS, SET, DEFAULT, EVALSET, COPY, RENAME or DELETE.`;
        yield { message, range };
      }
      if (ignored?.cause === 'malformed' && !unknown.length) {
        yield { message: `${name}: ${ignored.reason}`, range: setting.nameRange };
      }
    }
    for (const { name, raw, value, valueRange } of settings.all().filter(({ name }) => expressions.test(name))) {
      if (!value || !definesMacrosOf(settings, raw)) continue;
      const parsed = parseExpression(value, { version: settings.version });
      if (!parsed.ok) yield { message: `${name} is not an expression. ${parsed.message}`, range: valueRange };
    }
  },
};

// Configuration whose long lines an e-mail has broken.

const NARROWEST = 40;

const transformLine =
  /^\s*(?:requirements|set|default|evalset|evalmacro|copy|rename|delete|name|universe)(?:\s+[^\s=]|$)/i;
const otherLine =
  /^\s*(?:#|@\w|(?:[\w.+-]|\$\(\w+\))+\s*(?:@=|=(?![=?!]))|(?:use|include|error|warning)\b[\w ]*:|(?:if|elif|else|endif|transform)(?:\s|$))/i;
const startsStatement = (line: string): boolean => transformLine.test(line) || otherLine.test(line);
const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

function isUnfinished(line: string): boolean {
  const bare = line.replace(/"[^"]*"/g, '');
  return /"|[-+*/&|=<>?:,!]$/.test(bare) || count(bare, /[({[]/g) > count(bare, /[)}\]]/g);
}

/** `whole` is the statement so far, and `above` the last of its lines. */
function continues(whole: string, above: string, line: string): boolean {
  if (/\\$|^\s*@\w+$|@=\s*\w+$/.test(above)) return false;
  const wasFull = above.length + 1 + /^\S*/.exec(line)![0].length > NARROWEST;
  if (/^\s*#/.test(whole)) return wasFull && !startsStatement(line);
  if (startsStatement(line)) return count(whole, /"/g) % 2 === 1 && wasFull && /^[a-z]/.test(line);
  // A line that is indented, or starts in capitals, is more likely a mistyped one of its own.
  return isUnfinished(whole) || /^\s*[-+*/&|=<>?:,!()]/.test(line) || (wasFull && !/^(?:\s|[A-Z_]{3,}\s)/.test(line));
}

/** It takes the place of all that is about wrapped lines. Lines that HTCondor can read stay apart. */
export const wrappedSettings: ConfigRule = {
  id: 'pasted-lines',
  severity: 'error',
  step: 'text',
  description: 'Lines that an e-mail has wrapped',
  fix: '**Join the wrapped lines**, all at once',
  *check({ doc: { text }, settings }, earlier) {
    const statements: (Range & { whole: string; above: string; joins: Edit[] })[] = [];
    for (const { 0: line, index: from } of text.matchAll(/^.*\S/gm)) {
      const last = statements.at(-1);
      const to = from + line.length;
      if (last && count(text.slice(last.to, from), /\n/g) === 1 && continues(last.whole, last.above, line)) {
        last.joins.push({ from: last.to, to: to - line.trimStart().length, insert: ' ' });
        Object.assign(last, { to, whole: `${last.whole} ${line}`, above: line });
      } else statements.push({ from, to, whole: line, above: line, joins: [] });
    }
    const isIn = ({ from, to }: Range, { range }: Diagnostic): boolean => from <= range.from && range.from <= to;
    const errors = [...settings.problems, ...earlier].filter(({ severity }) => severity === 'error');
    // A piece of a transform's line may pass for a macro, and then has no error of its own.
    const wrapped = statements.filter(
      (each) => each.joins.length && (transformLine.test(each.whole) || errors.some((error) => isIn(each, error))),
    );
    if (!wrapped[0]) return;
    yield {
      message: wrappedInWords(wrapped.length),
      range: { from: wrapped[0].joins[0]!.to, to: wrapped[0].to },
      covers: wrapped,
      fixes: [{ label: JOIN_LABEL, edits: wrapped.flatMap(({ joins }) => joins) }],
    };
  },
};
