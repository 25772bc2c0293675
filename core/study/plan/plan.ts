/*
 * A plan says what to send, what to run, and where each thing that comes back belongs. A submission's own folder on
 * the access point, its root, holds:
 *
 *   events.log    the event log that Perch follows
 *   in/N/…        uploads, which nothing ever writes to
 *   out/INDEX/…   one job's mirror of the user's folders, empty until HTCondor puts the job's files there
 *   logs/         the logs that the user's file asks for, which jobs may share
 *
 * "Staged" paths are relative to the root, with forward slashes. "Local" ones are absolute, on the user's computer.
 */
import * as v from 'valibot';
import type { Mapping } from '../../connection.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import type { Deck } from '../../submit/decks/decks.ts';
import type { JobNumbers } from '../../submit/jobs/expand.ts';
import { lateText, type LateText } from '../../submit/late.ts';
import type { Need, SystemCodePage } from '../../submit/world.ts';
import type { SuccessRules } from '../success/rules.ts';
import type { FetchRules } from './fetch-rules.ts';

export const EVENT_LOG = 'events.log';

const [text, count, flag] = [v.string(), v.number(), v.optional(v.boolean())];

const upload = v.object({
  /** Local. */
  from: text,
  /** The local path that the file names, where a set-aside original is sent in its place. */
  standsFor: v.optional(text),
  /** Staged, and unique within the plan. */
  to: text,
  bytes: count,
  /** It must be runnable there, whatever its mode is here. */
  program: v.boolean(),
  /** A job may write to it, so it must be a copy of its own. */
  isWritable: flag,
  /** It is one of the plan's decks, which is at `from` only once the pool has the jobs. */
  isFilled: flag,
});
export type Upload = v.InferOutput<typeof upload>;

/** A file or folder on the access point, and what it stands for. Of places within each other, the innermost counts. */
export interface Place<Text = string> {
  /** Staged. */
  there: Text;
  /** Local, and its folder may not exist yet. Null for what never comes home. */
  here: Text | null;
  /** Other jobs write to it too. */
  isShared?: boolean;
}

/** A staged file or folder, and its name in the job's working folder: empty where a folder's contents are sent. */
const jobInput = v.object({ name: text, staged: text });
export type JobInput = v.InferOutput<typeof jobInput>;

/** Its text has late parts while it is stored, and is plain once the job has a cluster. */
export interface PlannedJob<Text = string> {
  /** Its place in the submit file. */
  index: number;
  /** Its folder or row values, to tell it from its siblings. */
  label: string;
  /** Expanded values of the commands that differ between jobs. */
  values: Record<string, Text>;
  /** Local: its initialdir, or else the submit file's folder. */
  folder: string;
  /** Given where Perch makes `folder`: the filled copies that it puts there, with forward slashes. */
  decks?: string[];
  /** Staged: what stands for `folder`. Absent where the job starts in a folder that the access point has itself. */
  mirror?: string;
  /** Staged folders that were made for the job's files to land in, and are no results by themselves. */
  scaffold?: string[];
  /** Later ones replace earlier ones. Many files that the same jobs share are one entry. */
  inputs: JobInput[];
  places: Place<Text>[];
  /** transfer_output_files, as the job names them. */
  listed?: Text[];
  /** As sent: a name, and where HTCondor puts it, starting from `mirror`. */
  remaps?: [name: Text, to: Text][];
  /** Staged. They may be one file, and may hold a `$$()` that the machine fills in. */
  stdout?: Text;
  stderr?: Text;
  success?: { [Rule in keyof SuccessRules]: Text };
}

export interface PlannedDeck extends Deck {
  /** Local. */
  to: string;
  /** Of the job that has it among its `decks`. */
  index: number;
}

export interface Plan {
  /** Expanded values of the commands that are the same for every job. */
  commands: Record<string, LateText>;
  /** How many jobs each cluster has. Another program starts another cluster, as it does with plain condor_submit. */
  clusters: number[];
  /** Staged folders to create before uploading, parents first. Those of inputs have the user's modes. */
  folders: [path: string, mode: number | undefined][];
  uploads: Upload[];
  decks: PlannedDeck[];
  /** How many jobs the whole file makes, and the outside lists that it made them from, so that a rerun can too. */
  queue: { jobs: number; lists: [string, string[]][] };
  jobs: PlannedJob<LateText>[];
  fetching: FetchRules;
  /** The one in which a Windows scheduler is sent the submit file. Otherwise that is UTF-8. */
  codePage?: SystemCodePage;
}

export interface PlanOptions {
  /**
   * Which local file to send for `path`: itself, a stand-in such as a set-aside original, or undefined for none.
   * Undefined leaves out only what is found inside a folder, subfolders too; a file that is named is always sent.
   */
  sourceOf?(path: string, kind: 'file' | 'folder'): string | undefined;
  /** Given for an access point elsewhere: the submission's folder there, its shared storage, and the variables that `getenv` would find here. */
  remote?: { root?: string; mappings: readonly Mapping[]; environment: Record<string, string | undefined> };
  /** The submission's folder, where that is on the user's computer. */
  localRoot?: string;
  /** Plans only the jobs at these places in the file. */
  jobs?: readonly number[];
  /** For each of `jobs`. Without them, each keeps those that the file gives it. */
  numbers?: readonly JobNumbers[];
  /** The staged folder for the inputs, where `in` is taken. */
  inputFolder?: string;
}

/** The plan is whole only when there are no needs, and no diagnostic is an error. */
export interface Planning {
  plan: Plan;
  diagnostics: Diagnostic[];
  needs: Need[];
}

const optionalText = v.optional(lateText);

export const storedJob: v.GenericSchema<PlannedJob<LateText>> = v.object({
  index: count,
  label: text,
  values: v.record(text, lateText),
  folder: text,
  decks: v.optional(v.array(text)),
  mirror: v.optional(text),
  scaffold: v.optional(v.array(text)),
  inputs: v.array(jobInput),
  places: v.array(v.object({ there: lateText, here: v.nullable(lateText), isShared: flag })),
  listed: v.optional(v.array(lateText)),
  remaps: v.optional(v.array(v.tuple([lateText, lateText]))),
  stdout: optionalText,
  stderr: optionalText,
  success: v.optional(
    v.object({ file: optionalText, text: optionalText, failureText: optionalText, textIn: optionalText }),
  ),
});

/** An outside list is kept under the JSON of its `QueueSource`. */
export const listSource = v.pipe(
  text,
  v.parseJson(),
  v.variant('kind', [
    v.object({ kind: v.literal('file'), path: text }),
    v.object({ kind: v.picklist(['command', 'matching']) }),
  ]),
);
const listName = v.custom<string>((name) => v.is(listSource, name), 'It names no list of runs.');

/** What the history keeps of a plan beside its jobs. Each part is read by itself. */
export type StoredPlan = Omit<Plan, 'jobs' | 'folders' | 'decks' | 'codePage'>;

export const storedPlan: { [Part in keyof StoredPlan]: v.GenericSchema<StoredPlan[Part]> } = {
  commands: v.record(text, lateText),
  clusters: v.array(count),
  uploads: v.array(upload),
  queue: v.object({ jobs: count, lists: v.array(v.tuple([listName, v.array(text)])) }),
  fetching: v.object({ patterns: v.array(text), largestBytes: v.optional(count) }),
};
