// Turns a changed list of routes into an edit. A rule that did not change keeps every byte.
import type { Command, SubmitDocument } from '../../submit/document.ts';
import { applyEdits, editBetween, type Edit, type Range } from '../../text.ts';
import { readSettings, type Settings } from '../settings.ts';
import { readTransform } from '../transforms/index.ts';
import { clearingBlock, routeBlock } from './blocks.ts';
import { freeName } from './list.ts';
import { guardsIn, listMacro, nameEdits, NAMES } from './name-list.ts';
import { append, removal } from './paragraphs.ts';
import { ALL_HINT, hintIn, readRouting } from './read.ts';
import type { Route, Routing } from './routing.ts';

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
  return hint ? [removal(settings.document, hint)] : [];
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
      .map((each) => removal(document, withComments(document, each))),
    ...routes
      .filter((route) => route.savedAs && needsRewrite(route))
      .flatMap((route) =>
        assignmentsOf(settings, route.savedAs!).map((each, index, all) =>
          index === all.length - 1 ? { ...each.range, insert: textOf(route) } : removal(document, each.range),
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
  return text === document.text ? [] : [editBetween(document.text, text)];
}
