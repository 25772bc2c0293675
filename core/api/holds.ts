import * as v from 'valibot';
import { count } from '../amounts.ts';
import { LARGEST_LIMIT, raisableLimits, type HeldGroup, type JobAction, type Raise } from '../study/hold-facts.ts';
import type { Payloads } from './payloads.ts';

const choice = v.object({
  submission: count,
  /** Absent for all. */
  procs: v.optional(v.pipe(v.array(count), v.minLength(1))),
});
export type JobChoice = v.InferOutput<typeof choice>;

export interface HoldCalls {
  /** The largest group first. It asks the pool nothing. */
  heldGroups(submission: number): Promise<HeldGroup[]>;
  /** How many of the jobs are in each state that an action can change. */
  countInQueue(choice: JobChoice): Promise<{ idle: number; running: number; held: number }>;
  /** Gives the number of jobs that it changed, passing over those to which the action doesn't apply. */
  actOnJobs(request: JobChoice & { action: JobAction }): Promise<number>;
  /** Gives the number released. A job that already has more keeps it. Rejects a raise that could not help. */
  raiseAndRelease(request: JobChoice & Raise): Promise<number>;
  /** The most that each limit was raised to for jobs that then succeeded. */
  raisesThatWorked(submission: number): Promise<Raise[]>;
  /** `changed` names the files that are new or were changed since the submit. */
  sendFilesAndRelease(choice: JobChoice): Promise<{ released: number; changed: string[] }>;
}

export const holdPayloads: Payloads<HoldCalls> = {
  heldGroups: count,
  raisesThatWorked: count,
  countInQueue: choice,
  actOnJobs: v.object({ ...choice.entries, action: v.picklist(['hold', 'release', 'remove']) }),
  raiseAndRelease: v.object({
    ...choice.entries,
    limit: v.picklist(raisableLimits),
    amount: v.pipe(count, v.minValue(1), v.maxValue(LARGEST_LIMIT)),
  }),
  sendFilesAndRelease: choice,
};
