// Reads job transforms as a list of routes.
import { ClassAd } from '../../classad/classad.ts';
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { joinParts } from '../../classad/expression-text.ts';
import { parseExpression, tryParseExpression } from '../../classad/parse.ts';
import { literalOf } from '../../classad/shape.ts';
import { isTrue } from '../../classad/value.ts';
import type { Settings } from '../../pool/settings.ts';
import { readTransforms } from '../../pool/transforms/read.ts';
import type { Transform } from '../../pool/transforms/transform.ts';
import { sameName, type Range } from '../../text.ts';
import { attributesIn, clausesOf, normalForm, REAL_JOB } from './clauses.ts';
import { INDENT, type Line, type Route, type Routing } from './routing.ts';

// First match wins, written with an attribute that each rule sets and the later ones look for.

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
function withoutMarker(written: readonly Route[]): Routing | undefined {
  const tested = new Set(written.flatMap(({ clauses }) => clauses.flatMap(attributesIn)));
  const targets = new Set(written.flatMap(({ lines }) => lines.map(({ target }) => target)));
  const readings = [...targets].flatMap((name) => (tested.has(name.toLowerCase()) && readWith(written, name)) || []);
  return readings.find(({ marker }) => !marker!.isKept) ?? readings[0];
}

// First match wins, written by repeating each earlier condition negated.

/** The clause of `later` that says "not what `earlier` takes", given what the two have in common. */
function negationIn(later: Route, earlier: Route, earlierAsWritten: Route): string | undefined {
  const forms = later.clauses.map((clause) => normalForm(clause));
  const unshared = earlier.clauses.filter((clause) => !forms.includes(normalForm(clause)));
  const wanted = [earlier.clauses, earlierAsWritten.clauses, unshared]
    .filter((clauses) => clauses.length)
    .map((clauses) => normalForm(joinParts(clauses, '&&'), { negated: true }));
  return later.clauses.find((_, index) => wanted.includes(forms[index]!));
}

/** The routes without those negations. Undefined unless each rule that takes part negates all such rules before it. */
function withoutNegations(written: readonly Route[]): Route[] | undefined {
  const routes: Route[] = [];
  const members = new Set<number>();
  const negated = written.map((route, index) => {
    const found = routes.map((earlier, place) => negationIn(route, earlier, written[place]!));
    const places = found.flatMap((clause, place) => (clause === undefined ? [] : [place]));
    for (const place of places) members.add(place).add(index);
    routes.push({ ...route, clauses: route.clauses.filter((clause) => !found.includes(clause)) });
    return places;
  });
  const isChain = [...members].every((a) => [...members].every((b) => b >= a || negated[a]!.includes(b)));
  if (!members.size || !isChain) return undefined;
  return routes.map((route, index) =>
    members.has(index) ? { ...route, yields: true, claims: true, isSound: false } : route,
  );
}

function commentsIn(text: string): Line[] {
  const comments = text.split(/\r?\n/).filter((line) => line.trimStart().startsWith('#'));
  return comments.map((comment) => ({ verb: 'comment', target: '', value: '', text: comment }));
}

function linesOf({ setting, syntax, statements }: Transform, text: string): Line[] {
  const asLine = ({ verb, target, value }: Transform['statements'][number], written: string): Line[] =>
    verb === 'REQUIREMENTS' ? [] : [{ verb, target, value, text: written }];
  if (syntax === 'old' || !setting?.block) {
    return statements.flatMap((each) => (each.verb === 'NAME' ? [] : asLine(each, INDENT + each.text)));
  }
  let position = text.lastIndexOf('\n', setting.valueRange.from) + 1;
  const lines = statements.flatMap((statement) => {
    const { from, to } = statement.range;
    const comments = commentsIn(text.slice(position, from));
    position = to;
    return [...comments, ...asLine(statement, text.slice(text.lastIndexOf('\n', from) + 1, to))];
  });
  return [...lines, ...commentsIn(text.slice(position, setting.range.to))];
}

/** Writing such a rule back would lose the part that was not read. */
function lockOn({ setting, syntax, ignored }: Transform): string | undefined {
  if (!setting) return 'This text does not define it. Another configuration file may.';
  if (ignored && ignored.cause !== 'empty') return ignored.reason;
  if (syntax === 'old' && !parseExpression(setting.value, { syntax: 'new' }).ok) {
    return 'The scheduler reads only its first [ ] block.';
  }
  const refersToItself = setting.assignments.at(-1)!.value.toLowerCase().includes(`$(${setting.name.toLowerCase()})`);
  return refersToItself ? 'It is put together from several assignments.' : undefined;
}

/** Whether the author has chosen what the rule does with a cluster ad. */
export const testsClusterAd = (clauses: readonly string[]): boolean =>
  clauses.flatMap(attributesIn).some((name) => name === 'globaljobid' || name === 'jobfactoryid');

function routeOf(transform: Transform, text: string): Route {
  const { name, setting, requirements } = transform;
  const locked = lockOn(transform);
  const route = { name, savedAs: name, range: setting?.range, yields: false, claims: false };
  if (locked) return { ...route, locked, clauses: [], lines: [] };
  const written = clausesOf(requirements?.value ?? '');
  const clauses = written.filter((clause) => normalForm(clause) !== normalForm(REAL_JOB));
  return { ...route, clauses, lines: linesOf(transform, text), isSound: testsClusterAd(written) };
}

/** Written where rules that all apply would pass for a first-match list, as "under 4" and "at least 4" do. */
export const ALL_HINT = '# perch: all that match';

export function hintIn({ document }: Settings): Range | undefined {
  return document.statements.find(({ range }) => document.text.slice(range.from, range.to) === ALL_HINT)?.range;
}

/** It does nothing but delete the one attribute that it looks for. */
function onlyClears({ clauses, lines }: Route): boolean {
  const [line, ...more] = lines.filter(({ verb }) => verb !== 'comment');
  return line?.verb === 'DELETE' && !more.length && sameName(clauses.flatMap(attributesIn).join(), line.target);
}

export function readRouting(settings: Settings): Routing {
  const written = readTransforms(settings)
    .filter(({ name }, index, all) => index === all.findIndex((other) => sameName(other.name, name)))
    .map((transform) => routeOf(transform, settings.document.text));
  const isAll = hintIn(settings) !== undefined;
  const marked = isAll ? undefined : withoutMarker(written);
  // Several marked lists, as from two installed texts, only seem to negate each other.
  const negated = isAll || marked || written.some(onlyClears) ? undefined : withoutNegations(written);
  const routing: Routing = marked ?? {
    mode: negated ? 'first' : 'all',
    routes: negated ?? written,
    helpers: [],
    flaws: negated ? ['negated'] : [],
  };
  const leaks = written.some(
    (route) =>
      !route.isSound && route.clauses.length > 0 && !onlyClears(route) && !routing.helpers.includes(route.name),
  );
  return leaks ? { ...routing, flaws: [...routing.flaws, 'late-materialization'] } : routing;
}
