// First match wins, written with an attribute that each rule sets and the later ones look for.
import { ClassAd } from '../../classad/classad.ts';
import { evaluate } from '../../classad/evaluate.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { literalOf } from '../../classad/shape.ts';
import { isTrue } from '../../classad/value.ts';
import { sameName } from '../../text.ts';
import { attributesIn, normalForm } from './clauses.ts';
import type { Line, Route, Routing } from './routing.ts';

/** `X is undefined` before `SET X` on one of these gives a default; it marks nothing. */
const meaningfulAttribute = /^(Request|Acct|Accounting|Job|Concurrency|Docker|Container|Want|Periodic|OnExit)/i;

const isAbout = (line: Line, marker: string, ...verbs: Line['verb'][]): boolean =>
  verbs.includes(line.verb) && sameName(line.target, marker);

function constantOf({ value }: Line): ReturnType<typeof literalOf> {
  const expr = tryParseExpression(value);
  return expr && literalOf(expr);
}

/** A line inside an `if` is left alone, since it does not mark every job that the rule takes. */
function marksIn({ lines }: Route, marker: string): Line[] {
  let depth = 0;
  return lines.filter((line) => {
    depth += Number(line.verb === 'if') - Number(line.verb === 'endif');
    return !depth && isAbout(line, marker, 'SET', 'EVALSET') && Boolean(constantOf(line));
  });
}

const resets = (line: Line, marker: string): boolean =>
  isAbout(line, marker, 'DELETE') || (isAbout(line, marker, 'SET', 'DEFAULT') && /^(false|0|"")$/i.test(line.value));

const holds = (clause: string, marker: string, value: string): boolean =>
  isTrue(evaluate(tryParseExpression(clause)!, { my: new ClassAd({ [marker]: value }) }));

const isOnlyAbout = (clause: string, marker: string): boolean => attributesIn(clause).join() === marker.toLowerCase();

function readWith(written: readonly Route[], marker: string): Routing | undefined {
  const values = written.flatMap((route) => marksIn(route, marker)).map(({ value }) => value);
  const isTest = (clause: string): boolean =>
    isOnlyAbout(clause, marker) &&
    values.every((value) => !holds(clause, marker, value)) &&
    ['undefined', 'false', '0', '""'].some((unset) => holds(clause, marker, unset));
  const sets = written.map((route) => marksIn(route, marker).length > 0);
  const tests = written.map(({ clauses }) => clauses.some(isTest));
  const [firstSet, lastSet, lastTest] = [sets.indexOf(true), sets.lastIndexOf(true), tests.lastIndexOf(true)];
  if (firstSet < 0 || lastTest < firstSet) return undefined;

  const resetting = written.map(({ lines }) => lines.some((line) => resets(line, marker)));
  // One that is reset on the way keeps several lists apart, which one list can't show.
  if (resetting.slice(firstSet + 1, lastTest).includes(true)) return undefined;
  const isKept = resetting.lastIndexOf(true) < Math.max(lastSet, lastTest);
  if (isKept && (lastTest === firstSet || meaningfulAttribute.test(marker))) return undefined;

  const isHelper = ({ lines, clauses }: Route, index: number): boolean =>
    resetting[index]! &&
    lines.every((line) => line.verb === 'comment' || line.verb === 'NAME' || resets(line, marker)) &&
    clauses.every((clause) => isOnlyAbout(clause, marker));
  const routes = written.flatMap((route, index): Route[] => {
    if (isHelper(route, index)) return [];
    if (!sets[index] && !tests[index] && !resetting[index]) return [route];
    const marks = marksIn(route, marker);
    const mark = marks.at(-1)?.value;
    const yields = tests[index]! || index === firstSet;
    const claims = sets[index]! || index === lastTest;
    const isUsual = route.clauses
      .filter(isTest)
      .every((test) => normalForm(test) === normalForm(`${marker} is undefined`));
    return [
      {
        ...route,
        yields,
        claims,
        clauses: route.clauses.filter((clause) => !isTest(clause)),
        lines: route.lines.filter((line) => !marks.includes(line) && !resets(line, marker)),
        mark: mark === `"${route.name}"` ? undefined : mark,
        isSound: route.isSound && isUsual && yields === tests[index] && claims === sets[index] && !resetting[index],
      },
    ];
  });
  const startsSet = written
    .slice(0, firstSet)
    .some(({ lines }) => lines.some((line) => isAbout(line, marker, 'SET', 'DEFAULT')));
  const needsValue = written
    .flatMap(({ clauses }) => clauses.filter(isTest))
    .some((test) => !holds(test, marker, 'undefined'));
  return {
    mode: 'first',
    routes,
    marker: { name: marker, isKept },
    helpers: written.filter(isHelper).map(({ name }) => name),
    flaws: needsValue && !startsSet ? ['undefined-marker'] : [],
  };
}

/** The routes without their marker, if they have one. */
export function withoutMarker(written: readonly Route[]): Routing | undefined {
  const tested = new Set(written.flatMap(({ clauses }) => clauses.flatMap(attributesIn)));
  const targets = new Set(written.flatMap(({ lines }) => lines.map(({ target }) => target)));
  const readings = [...targets].flatMap((name) => (tested.has(name.toLowerCase()) && readWith(written, name)) || []);
  return readings.find(({ marker }) => !marker!.isKept) ?? readings[0];
}
