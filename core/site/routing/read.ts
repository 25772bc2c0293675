import { parseExpression } from '../../classad/parse.ts';
import { sameName, type Range } from '../../text.ts';
import type { Settings } from '../settings.ts';
import { readTransforms } from '../transforms/index.ts';
import type { Transform } from '../transforms/transform.ts';
import { attributesIn, clausesOf, normalForm, REAL_JOB } from './clauses.ts';
import { withoutMarker } from './read-marker.ts';
import { withoutNegations } from './read-negated.ts';
import { INDENT, type Line, type Route, type Routing } from './routing.ts';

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
