// Proves that no job can get to a rule. Where it can't be sure, it says nothing.
import type { Expr } from '../../classad/ast.ts';
import { ClassAd } from '../../classad/classad.ts';
import { sidesOf } from '../../classad/comparison.ts';
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { printExpression } from '../../classad/print.ts';
import { attributeOf, isConstant, isLogical, withoutParentheses } from '../../classad/shape.ts';
import { isNumber, isTrue, type Scalar } from '../../classad/value.ts';
import { listInWords } from '../../words.ts';
import { subjectOf } from './conditions.ts';
import { editedBy, type Route } from './routing.ts';

const MOST_JOBS = 2000;

type Probe = [attribute: string, constant: Scalar];

/** The constants that each attribute is compared with, if the expression does nothing else. */
function probesIn(whole: Expr): Probe[] | undefined {
  const expr = withoutParentheses(whole);
  if (expr.kind === 'unary' && expr.operator === '!') return probesIn(expr.operand);
  if (isLogical(expr)) {
    const sides = [probesIn(expr.left), probesIn(expr.right)];
    return sides.every((side) => side !== undefined) ? sides.flat() : undefined;
  }
  const side = sidesOf(expr).find(({ other }) => isConstant(other));
  if (!side || (typeof side.value === 'string' && /[<>]/.test(side.operator))) return undefined;
  const { subject, value: constant } = side;
  const inner = withoutParentheses(subject);
  const hasDefault = inner.kind === 'binary' && inner.operator === '?:' && inner.right.kind === 'literal';
  const attribute = attributeOf(hasDefault ? inner.left : inner);
  if (attribute) return [[attribute.name, constant]];
  return typeof constant === 'boolean' ? probesIn(subject) : undefined;
}

/** One value from each stretch that the constants divide an attribute's values into. */
function valuesFor(attribute: string, constants: readonly Scalar[]): Scalar[] {
  const subject = subjectOf(attribute);
  const numbers = constants.filter(isNumber).map(Number);
  const sorted = numbers.filter(Number.isFinite).sort((a, b) => a - b);
  const whole = [0, ...sorted].flatMap((each) => [-1, 0, 1].map((step) => BigInt(Math.floor(each) + step)));
  if (subject?.kind === 'number') return [...new Set(whole), ...(subject.isOptional ? [undefined] : [])];
  const between = sorted.flatMap((each, index) => [each, (each + (sorted[index + 1] ?? each + 1)) / 2]);
  const texts = constants.filter((each) => typeof each === 'string');
  const cased = texts.flatMap((text) => [text, text.toUpperCase(), text.toLowerCase()]);
  return [
    ...new Set([
      ...(numbers.length ? [...whole, ...between] : []),
      ...cased,
      `${texts.join()}?`,
      true,
      false,
      undefined,
    ]),
  ];
}

/** Jobs that between them give the tests every combination of answers. Undefined where there are too many. */
function jobsFor(tests: readonly Expr[]): ClassAd[] | undefined {
  const probes = tests.flatMap((test) => probesIn(test) ?? []);
  const axes = [...Map.groupBy(probes, ([name]) => name)].map(([attribute, group]) => {
    const constants = group.map(([, constant]) => constant);
    return { attribute, values: valuesFor(attribute, constants) };
  });
  if (axes.reduce((count, { values }) => count * values.length, 1) > MOST_JOBS) return undefined;
  let jobs = [new ClassAd()];
  for (const { attribute, values } of axes) {
    jobs = jobs.flatMap((job) =>
      values.map((value) => {
        const copy = job.clone();
        copy.setValue(attribute, value);
        return copy;
      }),
    );
  }
  return jobs;
}

const meets = (my: ClassAd, tests: readonly Expr[]): boolean => tests.every((test) => isTrue(evaluate(test, { my })));
const testsOf = ({ clauses }: Route): Expr[] | undefined => {
  const tests = clauses.map((clause) => tryParseExpression(clause));
  return tests.every((test) => test !== undefined) ? tests : undefined;
};

/** A sentence on why no job gets to the rule at `index`. */
export function whyNeverReached(routes: readonly Route[], index: number): string | undefined {
  const route = routes[index]!;
  const all = testsOf(route);
  if (route.locked || !all) return undefined;
  const own = all.filter((test) => probesIn(test));
  const candidates = jobsFor(own);
  const example = candidates?.find((job) => meets(job, own));
  if (candidates && !example) return 'No job can meet all of its conditions.';
  if (!route.yields) return undefined;

  // A rule that lets a job go on may have changed it, so what was known of it before is no longer known.
  const mayAlter = (earlier: Route): boolean =>
    !earlier.claims && (editedBy(earlier)?.length !== 0 || !!earlier.locked);
  const lastAltering = routes.slice(0, index).findLastIndex(mayAlter);
  const given = all.map((test) => printExpression(test));
  const rivals = routes.slice(0, index).flatMap((earlier, place) => {
    const tests = earlier.claims && testsOf(earlier);
    if (!tests || (place < lastAltering && tests.length)) return [];
    const open = tests.filter((test) => !given.includes(printExpression(test)));
    return open.every((test) => probesIn(test)) ? [{ name: earlier.name, tests: open }] : [];
  });
  const likeliest = rivals.filter(({ tests }) => !example || meets(example, tests));
  for (const group of [...likeliest.map((rival) => [rival]), rivals]) {
    const jobs = jobsFor([...own, ...group.flatMap(({ tests }) => tests)])?.filter((job) => meets(job, own));
    const takers = new Set(jobs?.map((job) => group.find(({ tests }) => meets(job, tests))));
    if (!jobs || takers.has(undefined)) continue;
    const names = group.filter((rival) => takers.has(rival)).map(({ name }) => name);
    return `${listInWords(names)} ${names.length > 1 ? 'take' : 'takes'} every job that it would.`;
  }
  return undefined;
}
