/*
 * A plan is plain JSON: what to send, what to run, and where each thing that comes back belongs.
 *
 *   make-plan.ts  makePlan(text, world, options?: PlanOptions): Planning     (call it through withFacts)
 *   render.ts     renderSubmitFile(plan, { root, token, jobs? }): string     (jobs defaults to plan.jobs)
 *   results.ts    returnedFile(job, name, { cluster, platform }): Returned | undefined
 *                 destinationOf(delivery, cluster): string
 *
 * A submission's own folder on the access point, its root, holds:
 *
 *   events.log    the event log that Perch follows
 *   in/N/…        uploads, which nothing ever writes to
 *   out/INDEX/…   one job's initialdir, empty until its files return
 *   streams/      standard output and error, a file for each job
 *   logs/         the logs that the user's file asks for
 *
 * "Staged" paths are relative to the root, with forward slashes. "Local" ones are absolute, on the user's computer.
 */
import type { Mapping } from '../api/connections.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { Need } from '../submit/world.ts';
import type { SuccessRules } from '../success/rules.ts';
import type { FetchRules } from './fetch-rules.ts';

export const EVENT_LOG = 'events.log';

/** Stands for the root in a command's value. It is a private-use character. */
export const ROOT_MARK = '\uE000';

/** Stands for the cluster number in values and destinations. It is a number so that expressions still parse. */
export const CLUSTER_MARK = '1987654321';

export interface Upload {
  /** Local. */
  from: string;
  /** Staged, and unique within the plan. */
  to: string;
  bytes: number;
  /** It must be runnable there, whatever its mode is here. */
  program: boolean;
}

/** A single file that comes back. It is absent if the job never ran. */
export interface Delivery {
  /** Staged. */
  from: string;
  /** Local, and its folder may not exist yet. It can hold CLUSTER_MARK, so read it with `destinationOf`. */
  to: string;
}

/** A staged file or folder, and its name in the job's working folder: empty where a folder's contents are sent. */
export interface JobInput {
  name: string;
  staged: string;
}

export interface PlannedJob {
  /** Its place in the submit file. Its ProcId is its place among the jobs that are sent. */
  index: number;
  /** Its folder or row values, to tell it from its siblings. */
  label: string;
  /** Expanded values of the commands that differ between jobs. */
  values: Record<string, string>;
  /** Local: its initialdir, or else the submit file's folder. */
  folder: string;
  /** Staged: walk it, and give each file to `returnedFile`. Absent on shared storage, where nothing travels. */
  returnsTo?: string;
  inputs: JobInput[];
  /** The names under which a copy of the program may come back. */
  programNames: string[];
  /** Returned names that belong somewhere else than `folder`. */
  remaps: { name: string; to: string }[];
  stdout?: Delivery;
  /** Absent too where it shares the file of `stdout`. */
  stderr?: Delivery;
  /** Jobs that share a log have equal deliveries. It grows until the last of them has ended. */
  log?: Delivery;
  success?: SuccessRules;
}

export interface Plan {
  /** Expanded values of the commands that are the same for every job. */
  commands: Record<string, string>;
  /** Staged folders to create before uploading, parents first. */
  folders: string[];
  uploads: Upload[];
  /** How many jobs the whole file makes, and the outside lists that it made them from, so that a rerun can too. */
  queue: { jobs: number; lists: [string, string[]][] };
  jobs: PlannedJob[];
  fetching: FetchRules;
}

export interface PlanOptions {
  /**
   * Which local file to send for `path`: itself, a stand-in such as a set-aside original, or undefined for none.
   * Undefined leaves out only what is found inside a folder, subfolders too; a file that is named is always sent.
   */
  sourceOf?(path: string, kind: 'file' | 'folder'): string | undefined;
  /** The access point is the user's own computer. */
  isLocal?: boolean;
  /** Given for an access point elsewhere. They rename the paths of jobs that transfer no files. */
  mappings?: readonly Mapping[];
  /** Plans only the jobs at these places in the file. Each keeps its own `$(Process)`. */
  jobs?: readonly number[];
}

/** The plan is whole only when there are no needs, and no diagnostic is an error. */
export interface Planning {
  plan: Plan;
  diagnostics: Diagnostic[];
  needs: Need[];
}

export interface Returned {
  /** Local. */
  to: string;
  /** The part of `to` that the submit file gives. The job chose the rest. */
  within: string;
  /** Staged paths that an input of this name would have. A file equal to one of those uploads is no result. */
  sentAs: string[];
}
