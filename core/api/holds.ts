import * as v from 'valibot';
import { count } from '../amounts.ts';
import { LARGEST_LIMIT, raisableLimits, type HeldGroup, type Raise } from '../study/hold-facts.ts';
import { takes, type Calls } from './call.ts';

const choice = v.object({
  submission: count,
  /** Absent for all. */
  procs: v.optional(v.pipe(v.array(count), v.minLength(1))),
});
export type JobChoice = v.InferOutput<typeof choice>;

export const holdApi = {
  /** The largest group first. It asks the pool nothing. */
  heldGroups: takes(count).gives<HeldGroup[]>(),
  /** How many of the jobs are in each state that an action can change. */
  countInQueue: takes(choice).gives<{ idle: number; running: number; held: number }>(),
  /** Gives the number of jobs that it changed, passing over those to which the action doesn't apply. */
  actOnJobs: takes(v.object({ ...choice.entries, action: v.picklist(['hold', 'release', 'remove']) })).gives<number>(),
  /** Gives the number released. A job that already has more keeps it. Rejects a raise that could not help. */
  raiseAndRelease: takes(
    v.object({
      ...choice.entries,
      limit: v.picklist(raisableLimits),
      amount: v.pipe(count, v.minValue(1), v.maxValue(LARGEST_LIMIT)),
    }),
  ).gives<number>(),
  /** The most that each limit was raised to for jobs that then succeeded. */
  raisesThatWorked: takes(count).gives<Raise[]>(),
  /** `changed` names the files that are new or were changed since the submit. */
  sendFilesAndRelease: takes(choice).gives<{ released: number; changed: string[] }>(),
};
export type HoldCalls = Calls<typeof holdApi>;
