// The nearest changes to a submit file that fits nowhere. Each is tried: its count comes from matching the changed file.
import type { Expr } from '../classad/ast.ts';
import type { Ad } from '../classad/classad.ts';
import { asksSame, editedComparison } from '../classad/comparison.ts';
import { holdsMacro, readExpression, replaceParts } from '../classad/expression-text.ts';
import { tryParseExpression } from '../classad/parse.ts';
import { printExpression } from '../classad/print.ts';
import { references } from '../classad/references.ts';
import { conjuncts, withoutParentheses } from '../classad/shape.ts';
import type { Fix } from '../diagnostic.ts';
import { setSystems } from '../forms/machines/requirements-edit.ts';
import { readRequest, setRequest, type Resource } from '../forms/machines/resources.ts';
import type { Bitset } from '../pool/match/bitset.ts';
import { Matcher, type MatchedJob } from '../pool/match/matcher.ts';
import { platformOf } from '../pool/match/summary.ts';
import { judge } from '../pool/match/verdict.ts';
import { queuedJob } from '../pool/site/queued-job.ts';
import { systemsInWords, systemsText, type SystemChoice } from '../pool/systems.ts';
import { quantityInWords } from '../pool/why-not/condition-words.ts';
import {
  conditionsOf,
  demandOf,
  directionOf,
  isAboutSystem,
  machineAttributes,
  meetingAll,
  type Demand,
  type TriedClause,
} from '../pool/why-not/conditions.ts';
import { allSlots, nearestValue, smallestConflict } from '../pool/why-not/conflict.ts';
import { explainMatch, isMatched, type Offer, type WhyNot } from '../pool/why-not/explain.ts';
import { nearMiss, textsOf } from '../pool/why-not/near-miss.ts';
import { sweepMisfits } from '../pool/why-not/sweep.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { commandValue, edited, setCommand } from '../submit/edit.ts';
import { jobAt } from '../submit/job-ad/job-ad.ts';
import type { Expansion } from '../submit/jobs/expand.ts';
import { stringText } from '../submit/literal.ts';
import type { World } from '../submit/world.ts';
import { editBetween, type Edit } from '../text.ts';
import { shortened } from '../words.ts';

// The edits that might get round one condition, nearest first.

const BOUNDS_TRIED = 4;
const SYSTEMS_TRIED = 8;

export interface Impasse {
  doc: SubmitDocument;
  matcher: Matcher;
  job: Ad;
  conditions: TriedClause[];
  conflict: TriedClause[];
}

/** The slots that only the given conditions keep out or, failing that, those that the rest of the conflict lets in. */
function withinReach(
  { matcher, conditions, conflict }: Impasse,
  isRelaxed: (condition: TriedClause) => boolean,
): Bitset {
  const meeting = (all: TriedClause[]): Bitset =>
    meetingAll(
      all.filter((each) => !isRelaxed(each)),
      allSlots(matcher),
    );
  const nearly = meeting(conditions);
  return nearly.isEmpty() ? meeting(conflict) : nearly;
}

/** Replaces the condition where the file spells it out. One that a macro makes is left alone. */
function rewrite(
  { doc }: Impasse,
  { text, origin }: TriedClause,
  replace: (written: string, part: Expr) => string,
): Edit[] {
  const source = readExpression(commandValue(doc, 'requirements') ?? '');
  if (origin !== 'user' || 'problem' in source) return [];
  const changes = conjuncts(source.root)
    .filter((expr) => !holdsMacro(source, expr) && printExpression(withoutParentheses(expr)) === text)
    .map((expr) => [expr, replace(source.text, withoutParentheses(expr))] as const);
  return changes.length
    ? setCommand(doc, 'requirements', replaceParts(source, '&&', new Map(changes)) || undefined)
    : [];
}

function* systemChanges(impasse: Impasse): Generator<Fix> {
  const { matcher, doc } = impasse;
  let left = withinReach(impasse, ({ expr }) => isAboutSystem(expr));
  const found: { choice: SystemChoice; machines: number }[] = [];
  for (let tries = 0; tries < SYSTEMS_TRIED; tries++) {
    const [index] = left;
    const platform = index === undefined ? undefined : platformOf(matcher.snapshot.slots[index]!);
    if (!platform) break;
    const choice = { system: platform.system, archs: [platform.arch] };
    const system = tryParseExpression(systemsText([choice]));
    if (!system) break;
    const alike = left.and(matcher.where(system, 'empty'));
    found.push({ choice, machines: matcher.machinesIn(alike) });
    left = left.andNot(alike);
  }
  for (const { choice } of found.sort((a, b) => b.machines - a.machines)) {
    yield { label: `Run on ${systemsInWords([choice])}`, edits: setSystems(doc, [choice]) };
  }
}

/** The request command that an appended condition comes from, if the file sets it to a plain amount. */
function requestBehind({ doc }: Impasse, { expr, origin }: TriedClause): string | undefined {
  const request = references(expr).find(({ name }) => name.startsWith('request'));
  const command = origin === 'appended' ? request?.name.replace('request', 'request_') : undefined;
  const isPlain = command && commandValue(doc, command) && !readRequest(doc, command as Resource).isExpression;
  return isPlain ? command : undefined;
}

/** Down to whole gigabytes, which people ask in, or for little memory to the 128 MB that a machine hands out. */
function rounded(name: string, amount: number): { amount: number; request: string } {
  const megabyte = name.endsWith('memory') ? 1 : name.endsWith('disk') ? 1024 : undefined;
  if (!megabyte) return { amount, request: String(amount) };
  const step = [1024, 128, 1].find((size) => amount / megabyte >= size * 2) ?? 1;
  const megabytes = Math.floor(amount / megabyte / step) * step;
  return { amount: megabytes * megabyte, request: megabytes % 1024 ? `${megabytes} MB` : `${megabytes / 1024} GB` };
}

function* boundChanges(impasse: Impasse, condition: TriedClause, demand: Demand): Generator<Fix> {
  const { name, written } = demand.attribute;
  const direction = directionOf(demand);
  const request = requestBehind(impasse, condition);
  const among = withinReach(impasse, (other) => other === condition);
  let limit = Number(demand.value);
  for (let tries = 0; tries < BOUNDS_TRIED; tries++) {
    const nearest = nearestValue(impasse.matcher, demand, among, limit);
    if (nearest === undefined || !Number.isFinite(nearest)) return;
    const bound = direction > 0 ? rounded(name, nearest) : { amount: nearest, request: '' };
    const quantity = quantityInWords(name, bound.amount);
    const [operator, words] = direction > 0 ? (['>=', 'at least'] as const) : (['<=', 'at most'] as const);
    if (request) {
      yield {
        label: `Ask for ${quantity ?? `${bound.amount} ${written}`}`,
        edits: setRequest(impasse.doc, request as Resource, bound.request),
      };
    } else {
      yield {
        label: `Require ${quantity ? `${words} ${quantity}` : `${written} of ${words} ${bound.amount}`}`,
        edits: rewrite(impasse, condition, () =>
          editedComparison(demand, printExpression, { operator, other: String(bound.amount) }),
        ),
      };
    }
    // The next offer is a real step further, not the same machines less a few megabytes.
    limit = bound.amount - direction * Math.abs(bound.amount) * 0.1;
  }
}

function* spellingChanges(impasse: Impasse, condition: TriedClause, demand: Demand | undefined): Generator<Fix> {
  const { snapshot } = impasse.matcher;
  const missing = machineAttributes(condition.expr, impasse.job).find(({ name }) => !snapshot.columns.has(name));
  const attribute =
    missing &&
    nearMiss(
      missing.written,
      [...snapshot.columns.values()].map(({ name }) => name),
    );
  if (missing && attribute) {
    const respell = (text: string, part: Expr): string =>
      references(part)
        .filter(({ name }) => name === missing.name)
        .reduceRight(
          (result, { range }) =>
            result.slice(0, range.to - part.from - missing.name.length) +
            attribute +
            result.slice(range.to - part.from),
          text.slice(part.from, part.to),
        );
    yield { label: `Change ${missing.written} to ${attribute}`, edits: rewrite(impasse, condition, respell) };
  }
  if (!demand || !asksSame(demand) || typeof demand.value !== 'string' || !condition.slots.isEmpty()) return;
  const meant = nearMiss(demand.value, textsOf(snapshot, demand.attribute.name));
  if (meant === undefined) return;
  const corrected = editedComparison(demand, printExpression, { other: stringText(meant) });
  yield {
    label: `Change "${shortened(demand.value)}" to "${shortened(meant)}"`,
    edits: rewrite(impasse, condition, () => corrected),
  };
}

/** Changes that keep what the condition is for. */
function* nearChanges(impasse: Impasse, condition: TriedClause): Generator<Fix> {
  if (condition.origin === 'site') return;
  const demand = demandOf(condition.expr, impasse.job);
  if (isAboutSystem(condition.expr)) return yield* systemChanges(impasse);
  yield* spellingChanges(impasse, condition, demand);
  if (demand && directionOf(demand)) yield* boundChanges(impasse, condition, demand);
}

/** Without a system or a size, a job would only get HTCondor's own. */
function* removals(impasse: Impasse, condition: TriedClause): Generator<Fix> {
  if (isAboutSystem(condition.expr)) return;
  const request = requestBehind(impasse, condition);
  if (!request) yield { label: `Remove ${shortened(condition.text)}`, edits: rewrite(impasse, condition, () => '') };
  else if (!/^request_(memory|disk|cpus)$/.test(request)) {
    yield { label: `Remove ${request}`, edits: setCommand(impasse.doc, request, undefined) };
  }
}

const MOST_OFFERS = 4;
const OFFERS_PER_CONDITION = 2;
/** One offer may join this many changes, where a job has several faults. */
const MOST_STEPS = 3;
const MOST_TRIALS = 24;

export interface Draft extends MatchedJob {
  doc: SubmitDocument;
}

function impasseOf({ doc, matcher, jobAd }: Draft): Impasse {
  const conditions = conditionsOf(matcher, jobAd);
  return { doc, matcher, job: jobAd.ad, conditions, conflict: smallestConflict(conditions, allSlots(matcher)) };
}

/** The conditions on the system change together, so one stands for all. */
function changeable({ conflict }: Impasse): TriedClause[] {
  const system = conflict.find(({ expr }) => isAboutSystem(expr));
  return conflict.filter((condition) => condition === system || !isAboutSystem(condition.expr)).toReversed();
}

function joinLabels(first: string, second: string): string {
  const rest = first.startsWith('Ask for ') ? second.replace(/^Ask for /, '') : second;
  return `${first} and ${rest.charAt(0).toLowerCase()}${rest.slice(1)}`;
}

function findOffers(original: Draft, world: World): Offer[] {
  const { snapshot, options } = original.matcher;
  let trials = 0;

  function changed({ doc: before }: Impasse, { edits }: Fix): Draft | undefined {
    if (!edits.length || trials++ >= MOST_TRIALS) return undefined;
    const doc = edited(before, edits);
    const found = jobAt(doc, world, 0);
    const jobAd = found && queuedJob(found.job, found.jobAd, world);
    return jobAd && { doc, jobAd, matcher: new Matcher(snapshot, jobAd.ad, options) };
  }

  /** The change if it works, or else with the further changes that make it work. */
  function tryChange(impasse: Impasse, change: Fix, steps: number): Offer | undefined {
    const draft = changed(impasse, change);
    if (!draft) return undefined;
    const { fit } = judge(draft.matcher);
    if (fit) return { label: change.label, fit, edits: [editBetween(original.doc.text, draft.doc.text)] };
    if (steps === 1) return undefined;
    const next = impasseOf(draft);
    // Undoing the change just made would be no help.
    const older = changeable(next).filter(
      ({ text, origin }) => origin === 'appended' || impasse.conditions.some((before) => before.text === text),
    );
    for (const source of [nearChanges, removals]) {
      for (const further of older.values().flatMap((condition) => source(next, condition))) {
        const offer = tryChange(next, further, steps - 1);
        if (offer) return { ...offer, label: joinLabels(change.label, offer.label) };
      }
    }
    return undefined;
  }

  const impasse = impasseOf(original);
  function offersFrom(source: typeof nearChanges, condition: TriedClause): Offer[] {
    const offers: Offer[] = [];
    for (const change of source(impasse, condition)) {
      const offer = tryChange(impasse, change, offers.length ? 1 : MOST_STEPS);
      if (offer && offer.fit !== offers.at(-1)?.fit) offers.push(offer);
      if (offers.length === OFFERS_PER_CONDITION) break;
    }
    return offers;
  }
  const offers = [nearChanges, removals].flatMap((source) =>
    changeable(impasse).flatMap((each) => offersFrom(source, each)),
  );
  const distinct = Map.groupBy(offers, ({ edits }) => JSON.stringify(edits));
  return [...distinct.values()].map(([first]) => first!).slice(0, MOST_OFFERS);
}

/** The explanation for a submit file's first job, with the changes to offer and the other jobs that fit nowhere. */
export function explainFile(draft: Draft, expansion: Expansion, world: World): WhyNot | undefined {
  if (!isMatched(draft.jobAd.ad)) return undefined;
  const whyNot = explainMatch(draft.matcher, draft.jobAd);
  return {
    ...whyNot,
    offers: whyNot.conflict.length ? findOffers(draft, world) : [],
    sweep: sweepMisfits(expansion, draft.jobAd, draft.matcher, world),
  };
}
