// From a value's FILE to the file that the ledger gives for one run.
import { relative } from 'node:path';
import { remembered } from '../../../core/remember.ts';
import { queuePlaceOf } from '../../../core/study/clusters.ts';
import { filled } from '../../../core/study/plan/late-values.ts';
import { filesNamed, streamNamed, type RunPlaces } from './run-file.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { expandSubmit, type ExpandedJob, type Expansion } from '../../../core/submit/jobs/expand.ts';
import type { LateText } from '../../../core/submit/late.ts';
import { withFacts } from '../../../core/submit/world.ts';
import { someInWords } from '../../../core/words.ts';
import type { SubmissionRecord, SubmissionStore } from '../store/submission-store.ts';
import { findFacts } from '../workspace/facts.ts';
import type { UserFiles } from '../workspace/user-files.ts';
import { platform, stockSubmitter, worldFor } from '../workspace/world.ts';
import type { Source } from './pages.ts';
import type { StoredFile, StoredRun, ValueStore } from './store.ts';

/** A run as its own submission's text and rows made it, whatever the file says today. */
export type JobOf = (proc: number, index: number) => ExpandedJob | undefined;

export async function jobsOf(record: SubmissionRecord, submissions: SubmissionStore, files: UserFiles): Promise<JobOf> {
  const doc = parseDocument(submissions.text(record.id));
  const world = worldFor(record.file, stockSubmitter(), { fileChecks: false });
  const { known } = await withFacts(
    { ...world, lists: new Map(submissions.queue(record.id).lists) },
    (known) => ({ known, needs: expandSubmit(doc, known).needs }),
    (needs) => findFacts(needs, files),
  );
  const expansions = new Map<number, Expansion>();
  return (proc, index) => {
    const cluster = queuePlaceOf(record.clusters, proc)?.cluster ?? 0;
    const expansion = remembered(expansions, cluster, () => expandSubmit(doc, known, { cluster: String(cluster) }));
    return index < expansion.known ? expansion.job(index, record.choices.numbers?.[proc]) : undefined;
  };
}

export function placesOf({ clusters, root }: SubmissionRecord, { proc, plan }: StoredRun): RunPlaces {
  const [, folder, mirror, stdout, stderr, remaps, listed] = plan!;
  const text = (late: LateText): string =>
    typeof late === 'string' ? late : filled(late, { root, cluster: queuePlaceOf(clusters, proc)?.cluster ?? 0 });
  return {
    folder,
    mirror: mirror ?? undefined,
    stdout: stdout ? text(stdout) : undefined,
    stderr: stderr ? text(stderr) : undefined,
    remaps: remaps?.map(([name, to]) => [text(name), text(to)]),
    listed: listed?.map(text),
  };
}

/** Why no file of the run can be read yet. */
export function whyNotHome({ state, unfetched, plan }: StoredRun): string | undefined {
  if (!plan) return 'Perch’s record of this run is damaged';
  if (state === 'idle' || state === 'running' || state === 'held') return 'It has not ended';
  return unfetched ? 'Its results are still on the access point' : undefined;
}

export const fileInWords = (name: string): string =>
  ({ stdout: 'Standard output', stderr: 'Standard error', '': name })[streamNamed(name) ?? ''];

/** A final reason can never change. */
export type Located = (Source & { name: string }) | { why: string; isFinal: boolean };

export function locate(
  store: ValueStore,
  record: SubmissionRecord,
  run: StoredRun,
  files: readonly StoredFile[],
  file: string,
): Located {
  const job = placesOf(record, run);
  const name = fileInWords(file);
  const final = (why: string): Located => ({ why, isFinal: true });
  const found = filesNamed(file, job, files, platform);
  const left = found.length && !file.includes('*') ? [] : store.left(record.id, run.proc);
  const staged = left.map((each) => ({ ...each, origin: each.origin.slice(record.root.length + 1) }));
  const [waiting] = filesNamed(file, job, staged, platform);
  if (waiting?.reason === 'link') return final(`${name} came back as a link, which Perch does not follow`);
  if (waiting) return { why: `${name} is still on the access point. Fetch it`, isFinal: false };
  if (found.length > 1)
    return final(`${name} fits several files: ${someInWords(found.map(({ home }) => relative(job.folder, home)))}`);
  if (found[0]) {
    const { path, stamp, fate } = found[0];
    if (fate === 'lost') return final(`${name} vanished from the access point`);
    if (fate === 'unsaved') return { why: `${name} could not be saved here`, isFinal: false };
    return path ? { path, stamp, name } : final(`${name} was deleted or moved after it came back`);
  }
  if (!job.mirror)
    return final('This job writes straight to shared storage, so Perch can’t tell which files are its own');
  const stream = streamNamed(file);
  if (stream && !job[stream])
    return final(`${name} was not kept. Add a line such as "${file} = job.${file.slice(0, 3)}"`);
  return final(`${name} did not come back`);
}
