// Which cases "Run 7 of 30" and `submit --changed` run, and why.
import { remembered } from '../../remember.ts';
import { plural, someInWords } from '../../words.ts';
import type { CaseStanding, StudyStanding } from '../standing.ts';

export interface Due {
  cases: number;
  /** Whether any case has a run. */
  hasRuns: boolean;
  new: number;
  failed: number;
  held: number;
  outOfDate: number;
  /** Waiting or running as they are today, and so left alone. */
  underWay: number;
  /** The commonest first, each with the cases that it concerns: "LC03: load changed from 100 to 120". */
  reasons: string[];
  /** As in `StudyStanding`. */
  problem?: string;
}

export const dueCount = (due: Due): number => due.new + due.failed + due.held + due.outOfDate;

/** Whether Submit picks among the cases. A lone job, or a study with nothing due, is simply submitted again. */
export const runsOnlyDue = (due: Due | undefined): boolean =>
  !!due?.hasRuns && due.cases > 1 && (dueCount(due) > 0 || !!due.problem);

/** Another run of it would only double this one. */
export const isUnderWay = ({ state, changes }: CaseStanding): boolean =>
  (state === 'idle' || state === 'running') && !changes.length;

export const isDue = (each: CaseStanding): boolean => each.state !== 'succeeded' && !isUnderWay(each);

const REASONS_GIVEN = 12;

export function dueIn({ cases, problem }: StudyStanding): Due {
  const due = { new: 0, failed: 0, held: 0, outOfDate: 0, underWay: 0 };
  const byReason = new Map<string, CaseStanding[]>();
  for (const each of cases) {
    if (isUnderWay(each)) due.underWay++;
    if (!isDue(each)) continue;
    const kind = each.changes.length ? 'outOfDate' : !each.run ? 'new' : each.state === 'held' ? 'held' : 'failed';
    due[kind]++;
    const reasons = each.changes.length ? each.changes.slice(0, REASONS_GIVEN).map(({ words }) => words) : [kind];
    for (const reason of reasons) remembered(byReason, reason, () => []).push(each);
  }
  const weight = ([reason, { length }]: [string, CaseStanding[]]): number =>
    reason in due ? cases.length + 1 : length;
  const reasons = [...byReason]
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, REASONS_GIVEN)
    .map(([reason, some]) => {
      const names = someInWords(
        some.slice(0, 3).map(({ name }) => name),
        { count: some.length },
      );
      return `${some.length === cases.length && some.length > 1 ? 'All cases' : names}: ${reason}`;
    });
  if (byReason.size > REASONS_GIVEN) reasons.push(`and ${plural(byReason.size - REASONS_GIVEN, 'more change')}`);
  return { ...due, cases: cases.length, hasRuns: cases.some(({ run }) => run), reasons, problem };
}

/** Such as "6 new, 1 out of date", or why there is nothing to run. */
export function dueInWords(due: Due): string {
  const { cases, underWay } = due;
  const kinds = { new: due.new, failed: due.failed, held: due.held, 'out of date': due.outOfDate };
  const counts = Object.entries(kinds).flatMap(([kind, count]) =>
    count ? `${count.toLocaleString('en')} ${kind}` : [],
  );
  if (counts.length) return counts.join(', ');
  if (cases === 1) return underWay ? 'The job is already in the pool' : 'The job is up to date';
  if (!underWay) return `All ${plural(cases, 'case')} are up to date`;
  const rest = underWay < cases ? ', and the rest are up to date' : '';
  return `${plural(underWay, 'case is', 'cases are')} already in the pool${rest}`;
}
