// Conditions that HTCondor can't read, written as another language would have them.
import { parseExpression } from '../../classad/parse.ts';
import { secondsPer } from '../../time-units.ts';
import type { Rule } from '../rule.ts';
import { bytesInUnitOf } from './wrong-unit.ts';
import { eachExpression } from './written.ts';

interface Repair {
  pattern: RegExp;
  /** Undefined leaves the match as it is. */
  mend(match: string, before: string): string | undefined;
  advice: string;
}

const operators: Record<string, string> = {
  '=': '==',
  '===': '==',
  '!==': '!=',
  '<>': '!=',
  '=>': '>=',
  '=<': '<=',
  '=?': '=?=',
  '?=': '=?=',
  '~=': '!=',
};
const words: Record<string, string> = { and: '&&', or: '||', not: '!' };

function withoutUnit(match: string, before: string): string | undefined {
  const amount = parseFloat(match);
  const unit = match.replace(/^[\d.\s]+/, '').toLowerCase();
  const bytes = bytesInUnitOf(/([a-z_]\w*)[^a-z]*$/i.exec(before.slice(-80))?.[1] ?? '');
  if (bytes && /^[kmgt](i?b)?$/.test(unit)) {
    return String(Math.round((amount * 1024 ** ('kmgt'.indexOf(unit[0]!) + 1)) / bytes));
  }
  const isTime = /^(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)$/.test(unit);
  return isTime ? String(Math.round(amount * secondsPer[unit[0]!]!)) : undefined;
}

function unclosedIn(text: string): number {
  const plain = text.replace(/"(?:\\"|[^"])*"/g, '');
  return Math.max(0, plain.split('(').length - plain.split(')').length);
}

const repairs: Repair[] = [
  {
    pattern: /[=<>?~]=?[=<>?]*|!=+/g,
    mend: (match) => operators[match],
    advice: 'Compare with ==, !=, >= or <=.',
  },
  {
    pattern: /\b(?:and\b|or\b|not\b\s*(?=\())/gi,
    mend: (match) => words[match.trim().toLowerCase()],
    advice: 'Write && for "and", || for "or" and ! for "not".',
  },
  {
    pattern: /(?<![\w.-])\d+(?:\.\d+)?\s*[a-z]+\b(?![.-])/gi,
    mend: withoutUnit,
    advice: 'A number in a condition takes no unit: memory counts in MB, disk in KB and time in seconds.',
  },
  {
    pattern: /(?<=\b(?:Machine|Name)\s*(?:==|!=|=\?=|=!=)\s*)\w+[.@-][\w.@-]+/gi,
    mend: (match) => (/^(my|target)\./i.test(match) ? undefined : `"${match}"`),
    advice: 'A machine’s name needs double quotes.',
  },
  { pattern: /(?<![\w.-])0+(?=\d+(?![\w.-]))/g, mend: () => '', advice: 'A number may not start with 0.' },
  {
    pattern: /\s*(?:;|&&|\|\|)\s*$|^\s*(?:&&|\|\|)\s*/g,
    mend: () => '',
    advice: 'It starts or ends with a stray sign.',
  },
  {
    pattern: /(?<=["\d)]|true|false)\s*[,; ]\s*(?=\(*[a-z][\w.]*\s*(?:[=!<>]=|[<>]|=[?!]=))/gi,
    mend: () => ' && ',
    advice: 'Join conditions with &&.',
  },
  { pattern: /$/g, mend: (_, before) => ')'.repeat(unclosedIn(before)), advice: 'A parenthesis is not closed.' },
];

/** Quoted text and macros are matched first, so that nothing in them is touched. */
function applied(text: string, repair: Repair): string {
  const either = new RegExp(
    `("(?:\\\\"|[^"])*"|\\$+\\w*\\([^()]*\\)|=!=)|${repair.pattern.source}`,
    repair.pattern.flags,
  );
  return text.replace(either, (match: string, kept: string | undefined, at: number) =>
    kept ? match : (repair.mend(match, text.slice(0, at)) ?? match),
  );
}

export const mistypedCondition: Rule = {
  id: 'mistyped-condition',
  severity: 'error',
  step: 'machines',
  description: 'Another language’s operators or units: `OpSys = "LINUX" AND TotalMemory => 8GB`',
  fix: '`==`, `&&`, `>= 8192`',
  replaces: ['bad-expression'],
  check: eachExpression(function* (written, { world }) {
    if (written.root || written.role === 'amount') return;
    let [text, value] = [written.text, written.command.value];
    const advice: string[] = [];
    for (const repair of repairs) {
      const mended = applied(text, repair);
      if (mended === text) continue;
      advice.push(repair.advice);
      [text, value] = [mended, applied(value, repair)];
      if (!parseExpression(text, world.submitter).ok) continue;
      const fixes =
        value === written.command.value
          ? []
          : written.setTo(value.length > 50 ? 'Correct it' : `Write ${value}`, value);
      yield written.finding({ from: 0, to: written.text.length }, `HTCondor can't read this. ${advice.join(' ')}`, {
        fixes,
      });
      return;
    }
  }),
};
