import type { JobCurve } from '../../../core/api/watch.ts';
import { curveOf } from '../../../core/study/progress/curve.ts';
import type { ValueRule } from '../../../core/study/values/value.ts';
import type { Tracker } from '../lifecycle/step/tracker.ts';
import { fileInWords, locate, whyNotHome } from '../values/locate.ts';
import { ValueStore } from '../values/store.ts';
import { FileUnreadable } from '../values/threads.ts';
import { jobOutput } from './job-output.ts';
import { curveName, keepsFile, type Looks } from './looks.ts';
import type { WatchedJob } from './watched-job.ts';

/** The readings in the file that came back, or why there are none. */
async function finished(
  tracker: Tracker,
  looks: Looks,
  job: WatchedJob,
  rule: ValueRule,
): Promise<Float64Array | string> {
  const store = new ValueStore(tracker.database);
  const { record, proc } = job;
  const run = store.runs(record.id, [proc])[0]!;
  const why = whyNotHome(run);
  if (why) return `${why}.`;
  const name = await looks.expanded(job, rule.file);
  const found = locate(store, record, run, store.files(record.id, [proc]).get(proc) ?? [], name);
  if ('why' in found) return `${found.why}.`;
  const series = await looks.series(rule, found).catch((error: unknown) => {
    if (error instanceof FileUnreadable) return `${fileInWords(name)} ${error.message}.`;
    throw error;
  });
  return typeof series === 'string' ? series : series.values;
}

/** Earlier attempts as Perch saw them, and the last from the machine or from its finished file. */
export async function jobCurve(tracker: Tracker, looks: Looks, job: WatchedJob, name: string): Promise<JobCurve> {
  const rule = (await looks.rulesOf(job.record)).values.find((each) => each.name === name);
  if (!rule) return { curve: curveOf([], false), isLive: false, note: `The submit file has no value ${name}.` };
  const { state, attempts } = job.progress;
  const source = await looks.sourceOf(job, rule.file);
  const live = state === 'running' ? await jobOutput(job, source, looks.look) : undefined;
  const whole = live ? undefined : await finished(tracker, looks, job, rule);
  const stretches = looks.store.stretches(curveName(job, rule));
  if (whole instanceof Float64Array) {
    if (stretches.at(-1)?.attempt === attempts) stretches.pop();
    stretches.push({ attempt: attempts, values: whole });
  }
  const absence = live && 'absent' in live ? live.absent : undefined;
  const note = looks.whyUnusable(rule) ?? (typeof whole === 'string' ? whole : absence);
  return { curve: curveOf(stretches, keepsFile(job, source)), isLive: Boolean(live) && !note, note };
}
