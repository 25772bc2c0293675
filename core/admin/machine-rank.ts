// A machine's RANK as a list of terms. Changing one leaves every byte of the others.
import type { Expr } from '../classad/ast.ts';
import { asksSame, sidesOf } from '../classad/comparison.ts';
import { joinParts, problemWith, readExpression, replaceParts, type Unreadable } from '../classad/expression-text.ts';
import {
  attributeOf,
  conjuncts,
  disjuncts,
  literalOf,
  numberIn,
  operandsOf,
  withoutParentheses,
  type AttributeName,
} from '../classad/shape.ts';
import { PerchError } from '../errors.ts';
import { machinesInWords } from '../pool/match/preference-words.ts';
import type { FavouredOn, JobTrait } from '../pool/match/try-rank.ts';
import { readSettings, type Settings } from '../pool/settings.ts';
import { fromLiteral, stringText } from '../submit/literal.ts';
import { textAt, type Edit } from '../text.ts';
import { changeSettings, expressionWithoutMacros, writtenValue } from './change-settings.ts';

// One term of a machine's RANK: so many points for a job with a word, an owner or a tag.

export interface Favour {
  trait: JobTrait;
  points: number;
  /** None for every machine that has the setting. */
  machines: string[];
}

const MOST_POINTS = 1_000_000;

/** The new syntax goes to Arguments and the old to Args. */
export const EITHER_SYNTAX = 'TARGET.Arguments ?: (TARGET.Args ?: "")';

function refuse(message: string): never {
  throw new PerchError('bad-preference', message);
}

/** Never undefined, since one undefined term would void the whole sum. */
function traitText(trait: JobTrait): string {
  const text = stringText(trait.text);
  if (trait.by === 'word') {
    if (/[\s'"]/.test(trait.text)) refuse('Type one word, with no spaces or quotes. Add a preference for each word.');
    return `stringList${trait.anyCase ? 'I' : ''}Member(${text}, ${EITHER_SYNTAX}, " ")`;
  }
  const attribute = trait.by === 'owner' ? 'Owner' : trait.attribute;
  if (trait.by === 'tag' && !isTagName(attribute)) {
    refuse('A tag needs a name of its own, such as Project: a letter, then letters, digits or _.');
  }
  return `(TARGET.${attribute} == ${text}) =?= true`;
}

const isTagName = (name: string): boolean =>
  /^[a-z_]\w*$/i.test(name) && !/^(?:arguments|args|owner|true|false|undefined|error|is|isnt|parent)$/i.test(name);

export function favourText({ trait, points, machines }: Favour): string {
  if (!(points > 0 && points <= MOST_POINTS)) refuse('Type a number of points from 1 to 1,000,000.');
  const names = machines.map((name) => `MY.Machine == ${stringText(name)}`).join(' || ');
  const tests = [...(names ? [machines.length > 1 ? `(${names})` : names] : []), traitText(trait)];
  return `${points} * ${trait.by === 'word' && !names ? tests[0] : `(${tests.join(' && ')})`}`;
}

function stringIn(expr: Expr | undefined): string | undefined {
  const value = expr && literalOf(expr);
  return typeof value === 'string' ? fromLiteral(value) : undefined;
}

function wordIn(expr: Expr): JobTrait | undefined {
  if (expr.kind !== 'call' || !/^stringlisti?member$/.test(expr.key) || stringIn(expr.args[2]) !== ' ')
    return undefined;
  const sources = operandsOf(expr.args[1], '?:').map(
    ({ expr: source }) => attributeOf(source)?.name ?? stringIn(source),
  );
  const text = stringIn(expr.args[0]);
  if (text === undefined || !/^(?:arguments,args|args,arguments),?$/.test(sources.join())) return undefined;
  return { by: 'word', text, anyCase: expr.key === 'stringlistimember' };
}

function equalityIn(expr: Expr): (AttributeName & { text: string }) | undefined {
  const side = sidesOf(expr).find((each) => asksSame(each) && each.value !== undefined);
  if (!side || side.value === true) return side && equalityIn(side.subject);
  const [attribute, text] = [attributeOf(side.subject), stringIn(side.other)];
  return attribute && text !== undefined ? { ...attribute, text } : undefined;
}

function traitIn(expr: Expr): JobTrait | undefined {
  const test = equalityIn(expr);
  if (!test) return wordIn(withoutParentheses(expr));
  if (test.name === 'owner' && test.scope !== 'my') return { by: 'owner', text: test.text };
  // A bare name could be the machine's own.
  const isTag = test.scope === 'target' && isTagName(test.name);
  return isTag ? { by: 'tag', text: test.text, attribute: test.written } : undefined;
}

function machinesIn(expr: Expr): string[] | undefined {
  const tests = disjuncts(expr).map(equalityIn);
  const areNames = tests.every((test) => test?.name === 'machine' && test.scope !== 'target');
  return areNames ? tests.map((test) => test!.text) : undefined;
}

/** Undefined for a term that the form has no fields for. */
function favourIn(outer: Expr): Favour | undefined {
  const expr = withoutParentheses(outer);
  const factors = expr.kind === 'binary' && expr.operator === '*' ? [expr.left, expr.right] : [expr];
  const [test, ...others] = factors.filter((factor) => numberIn(factor) === undefined);
  const points = factors.map(numberIn).find((number) => number !== undefined) ?? 1;
  const tests = test && !others.length ? conjuncts(test) : [];
  if (!tests.length || tests.length > 2 || !(points > 0 && points <= MOST_POINTS)) return undefined;
  const trait = traitIn(tests.at(-1)!);
  const machines = tests.length === 2 ? machinesIn(tests[0]!) : [];
  return trait && machines && { trait, points, machines };
}

/** Completes "a job …". */
export function traitInWords(trait: JobTrait): string {
  if (trait.by === 'word') return `with ${trait.text} in its arguments`;
  return trait.by === 'owner' ? `owned by ${trait.text}` : `whose ${trait.attribute} is ${trait.text}`;
}

export interface RankTerm {
  text: string;
  subtracted: boolean;
  favour: Favour | undefined;
}

/** The text as a machine reads it. */
export const machineSettings = (text: string, version?: string): Settings => readSettings(text, version, 'STARTD');

export function readRankTerms(settings: Settings): RankTerm[] | Unreadable {
  const source = readExpression(writtenValue(settings, 'RANK'));
  if ('problem' in source) return source;
  return operandsOf(source.root, '+').map(({ expr, subtracted }) => {
    const text = textAt(source, expr);
    const term = subtracted ? undefined : expressionWithoutMacros(text);
    return { text, subtracted, favour: term && favourIn(term) };
  });
}

/** An empty text removes the term, and an index past the end adds one. */
export function setRankTerm(settings: Settings, index: number, text: string): Edit[] {
  const source = readExpression(writtenValue(settings, 'RANK'));
  if ('problem' in source) throw new PerchError('bad-preference', `Correct RANK in the text first. ${source.problem}`);
  const problem = problemWith(text);
  if (problem) throw new PerchError('bad-preference', problem);
  const part = operandsOf(source.root, '+')[index];
  const rank = part ? replaceParts(source, '+', new Map([[part.expr, text]])) : joinParts([source.text, text], '+');
  return changeSettings(settings, { RANK: rank || undefined });
}

/** What happens to the job on the machines that favour it. */
export function favouredInWords({ free, displaces, needsSeveral, waits }: FavouredOn): string {
  const sentences: [string[], string][] = [
    [free, `There is room on ${machinesInWords(free)}, so nothing is stopped.`],
    [displaces, `${free.length ? 'Otherwise it' : 'It'} would stop a running job on ${machinesInWords(displaces)}.`],
    [needsSeveral, `On ${machinesInWords(needsSeveral)} it waits, unless several jobs may be stopped at once.`],
    [waits, `On ${machinesInWords(waits)} it waits, as no job there can be stopped for it.`],
  ];
  const said = sentences.filter(([machines]) => machines.length).map(([, sentence]) => sentence);
  return said.join(' ') || 'No machine that it fits would favour it.';
}
