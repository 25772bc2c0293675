// Turns a changed list of routes into an edit. A rule that did not change keeps every byte.
import { joinParts } from '../../classad/expression-text.ts';
import { readSettings, type Settings } from '../../pool/settings.ts';
import { readTransform } from '../../pool/transforms/read.ts';
import type { Command, SubmitDocument } from '../../submit/document.ts';
import { editsTo } from '../../submit/edit.ts';
import { applyEdits, type Edit, type Range } from '../../text.ts';
import { REAL_JOB } from './clauses.ts';
import { append, guardsIn, listMacro, nameEdits, NAMES, paragraphRemoval } from './name-list.ts';
import { ALL_HINT, hintIn, readRouting, testsClusterAd } from './read.ts';
import { freeName, INDENT, statementLine, type Route, type Routing } from './routing.ts';

// The text of each transform in a list of routes.

const markOf = ({ mark, name }: Route): string => mark ?? `"${name}"`;

function block(name: string, lines: readonly string[]): string[] {
  let tag = 'end';
  while (lines.some((line) => line.trimStart().startsWith(`@${tag}`))) tag += 'x';
  return [`JOB_TRANSFORM_${name} @=${tag}`, ...lines, `@${tag}`];
}

/**
 * The marker settles who has a job before any edit can change the answer, and `is undefined` is never undefined itself.
 * Skipping the cluster ad keeps the first job's route from being inherited by the others.
 */
function routeBlock(route: Route, marker: string): string[] {
  const { name, clauses, lines, yields, claims } = route;
  const guards = [...(testsClusterAd(clauses) ? [] : [REAL_JOB]), ...(yields ? [`${marker} is undefined`] : [])];
  const texts = lines.map(({ text }) => text);
  const firstStatement = lines.findIndex(({ verb }) => verb !== 'comment');
  const head = [`${INDENT}REQUIREMENTS ${joinParts([...guards, ...clauses], '&&')}`];
  if (claims) head.push(statementLine('SET', marker, markOf(route)).text);
  return block(name, texts.toSpliced(firstStatement < 0 ? texts.length : firstStatement, 0, ...head));
}

function clearingBlock(name: string, marker: string): string[] {
  return block(name, [
    `${INDENT}# Stays last. ${marker} is what lets only the first match win.`,
    `${INDENT}REQUIREMENTS ${marker} isnt undefined`,
    statementLine('DELETE', marker).text,
  ]);
}

const MARKER = 'RouteTaken';

const assignmentsOf = (settings: Settings, name: string): Command[] =>
  settings.get(`JOB_TRANSFORM_${name}`)?.assignments ?? [];

/** A statement, with the comment lines that touch it from above. */
function withComments({ statements, text }: SubmitDocument, command: Command): Range {
  let { from } = command.range;
  for (const above of statements.slice(0, statements.indexOf(command)).toReversed()) {
    if (above.kind !== 'comment' || !/^[ \t]*\r?\n[ \t]*$/.test(text.slice(above.range.to, from))) break;
    from = above.range.from;
  }
  return { from, to: command.range.to };
}

/** Stands the blocks in the order that they run in, unless an `if` makes their places matter. */
function orderEdits(settings: Settings): Edit[] {
  const { document } = settings;
  const blocks = [...new Set(settings.list(NAMES))].map((name) => assignmentsOf(settings, name));
  const hasConditions = document.statements.filter(({ kind }) => kind === 'if').length > guardsIn(document).length;
  if (hasConditions || blocks.some(({ length }) => length > 1)) return [];
  const ranges = [...new Set(blocks.flat())].map((command) => withComments(document, command));
  const places = ranges.toSorted((a, b) => a.from - b.from);
  return places.map((place, index) => ({
    ...place,
    insert: document.text.slice(ranges[index]!.from, ranges[index]!.to),
  }));
}

function hintRemoval(settings: Settings): Edit[] {
  const hint = hintIn(settings);
  return hint ? [paragraphRemoval(settings.document, hint)] : [];
}

function hintIfNeeded(settings: Settings): Edit[] {
  if (readRouting(settings).mode === 'all') return [];
  const list = settings.get(NAMES)!;
  const { from } = (guardsIn(settings.document).find(({ listing }) => listing.range === list.range) ?? list).range;
  return [{ from, to: from, insert: ALL_HINT + settings.document.eol }];
}

function unusedMarker({ text }: SubmitDocument): string {
  let marker = MARKER;
  for (let number = 2; new RegExp(`\\b${marker}\\b`, 'i').test(text); number++) marker = `${MARKER}${number}`;
  return marker;
}

export interface Writing {
  /** What sets this text apart from any other that a pool may get. */
  stamp: string;
  /** The names of transforms in other texts. */
  taken?: readonly string[];
  /** Every rule that could go astray is written anew, changed or not. */
  repair?: boolean;
}

export function writeRouting(settings: Settings, wanted: Routing, { stamp, taken = [], repair }: Writing): Edit[] {
  const before = readRouting(settings);
  const { document, version } = settings;
  const { routes } = wanted;
  const marker = before.marker?.name ?? unusedMarker(document);
  const textOf = (route: Route): string => routeBlock(route, marker).join(document.eol);
  const needsRewrite = (route: Route): boolean => {
    const saved = before.routes.find(({ name }) => name === route.savedAs)!;
    const mustBeSound = saved.yields || saved.claims || (Boolean(repair) && saved.clauses.length > 0);
    return !route.locked && ((mustBeSound && !saved.isSound) || textOf(route) !== textOf(saved));
  };

  const needsClearing = routes.some(({ claims }) => claims) && !before.marker?.isKept;
  const lastListed = settings.list(NAMES).at(-1);
  const keptHelper = needsClearing ? before.helpers.find((name) => name === lastListed) : undefined;
  const clearing = needsClearing ? (keptHelper ?? freeName(settings, routes, taken, `Clear${marker}`)) : undefined;
  // A first rule that deletes the marker stops a job from bringing its own.
  const opening = before.helpers.filter(
    (name) =>
      needsClearing &&
      name === settings.list(NAMES)[0] &&
      name !== keptHelper &&
      readTransform(settings, name).statements.every(({ verb }) => verb !== 'SET' && verb !== 'DEFAULT'),
  );
  const names = [...opening, ...routes.map(({ name }) => name), ...(clearing ? [clearing] : [])];

  const gone = [
    ...before.routes.map(({ name }) => name).filter((name) => !routes.some(({ savedAs }) => savedAs === name)),
    ...before.helpers.filter((name) => !names.includes(name)),
  ];
  const changes = [
    ...gone
      .flatMap((name) => assignmentsOf(settings, name))
      .map((each) => paragraphRemoval(document, withComments(document, each))),
    ...routes
      .filter((route) => route.savedAs && needsRewrite(route))
      .flatMap((route) =>
        assignmentsOf(settings, route.savedAs!).map((each, index, all) =>
          index === all.length - 1 ? { ...each.range, insert: textOf(route) } : paragraphRemoval(document, each.range),
        ),
      ),
  ];
  const added = routes.filter(({ savedAs }) => !savedAs).map(textOf);
  if (clearing && !keptHelper) added.push(clearingBlock(clearing, marker).join(document.eol));

  const isReordered = settings.list(NAMES).join() !== names.join();
  const passes: ((now: Settings) => Edit[])[] = [
    () => changes,
    (now) => nameEdits(now, names, listMacro(stamp)),
    (now) => (added.length ? [append(now.document, added.join(document.eol.repeat(2)))] : []),
    (now) => (isReordered ? orderEdits(now) : []),
    hintRemoval,
    (now) => (wanted.mode === 'all' ? hintIfNeeded(now) : []),
  ];
  const text = passes.reduce((sofar, pass) => applyEdits(sofar, pass(readSettings(sofar, version))), document.text);
  return editsTo(document, text);
}
