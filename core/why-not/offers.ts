// The nearest changes to a submit file that fits nowhere. Each is tried: its count comes from matching the changed file.
import type { Fix } from '../diagnostic.ts';
import { Matcher, type MatchedJob } from '../match/matcher.ts';
import { judge } from '../match/verdict.ts';
import { queuedJob } from '../site/queued-job.ts';
import { parseDocument, type SubmitDocument } from '../submit/document.ts';
import { expandSubmit } from '../submit/expand.ts';
import { makeJobAd } from '../submit/job-ad/job-ad.ts';
import type { World } from '../submit/world.ts';
import { applyEdits, editBetween } from '../text.ts';
import { nearChanges, removals, type Impasse } from './changes.ts';
import { conditionsOf, type Condition } from './conditions.ts';
import { allSlots, smallestConflict } from './conflict.ts';
import { isAboutSystem } from './demand.ts';
import type { Offer } from './explain.ts';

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
function changeable({ conflict }: Impasse): Condition[] {
  const system = conflict.find(({ expr }) => isAboutSystem(expr));
  return conflict.filter((condition) => condition === system || !isAboutSystem(condition.expr)).toReversed();
}

function joinLabels(first: string, second: string): string {
  const rest = first.startsWith('Ask for ') ? second.replace(/^Ask for /, '') : second;
  return `${first} and ${rest.charAt(0).toLowerCase()}${rest.slice(1)}`;
}

export function findOffers(original: Draft, world: World): Offer[] {
  const { snapshot, options } = original.matcher;
  let trials = 0;

  function changed({ doc: before }: Impasse, { edits }: Fix): Draft | undefined {
    if (!edits.length || trials++ >= MOST_TRIALS) return undefined;
    const doc = parseDocument(applyEdits(before.text, edits));
    const expansion = expandSubmit(doc, world);
    const job = expansion.known ? expansion.job(0) : undefined;
    const jobAd = job && queuedJob(job, makeJobAd(job, world), world);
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
  function offersFrom(source: typeof nearChanges, condition: Condition): Offer[] {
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
