// Looks at a few running jobs with no pane open: for the progress number, and to go on with curves that were begun.
import { setTimeout as sleep } from 'node:timers/promises';
import type { OutputSource } from '../../../core/api/watch.ts';
import type { Tracker } from '../lifecycle/step/tracker.ts';
import { jobOutput } from './job-output.ts';
import { curveName, type Looks } from './looks.ts';
import { watchedJob } from './watched-job.ts';

const TICK_MS = 3000;
const JOBS_FOLLOWED = 8;
/** Each look is a question to the scheduler. This is between any two, of whatever job. */
const BETWEEN_LOOKS_MS = 10_000;
/** A job is left alone for a share of the time that it has run. */
const PAUSE = { share: 1 / 20, most: 10 * 60_000 };

interface Due {
  submission: number;
  proc: number;
  lookedAt: number;
}

async function mostOverdue({ history, whereabouts }: Tracker, looks: Looks): Promise<Due | undefined> {
  const due: Due[] = [];
  const followed = new Set<string>();
  for (const record of history.submissions.unfinished()) {
    if (record.state !== 'submitted' || !whereabouts.peek(record) || !looks.store.running(record.id, 1).length)
      continue;
    const { progress } = await looks.rulesOf(record);
    for (const { proc, startedAt, isPlotted } of looks.store.running(record.id, JOBS_FOLLOWED)) {
      const key = `${record.id} ${proc}`;
      const lookedAt = looks.lookedAt.get(key) ?? 0;
      const pause = Math.min(Math.max((Date.now() - startedAt) * PAUSE.share, BETWEEN_LOOKS_MS), PAUSE.most);
      followed.add(key);
      if ((progress || isPlotted) && Date.now() >= lookedAt + pause)
        due.push({ submission: record.id, proc, lookedAt });
    }
  }
  for (const key of looks.lookedAt.keys()) if (!followed.has(key)) looks.lookedAt.delete(key);
  return due.sort((a, b) => a.lookedAt - b.lookedAt)[0];
}

/** Until Perch closes. */
export async function followJobs(tracker: Tracker, looks: Looks): Promise<void> {
  const rest = (time: number): Promise<void> => sleep(time, undefined, { signal: tracker.closing, ref: false });
  while (!tracker.closing.aborted) {
    try {
      await rest(TICK_MS);
      const due = await mostOverdue(tracker, looks);
      if (!due) continue;
      looks.lookedAt.set(`${due.submission} ${due.proc}`, Date.now());
      const job = watchedJob(tracker, due);
      const { values, progress } = await looks.rulesOf(job.record);
      const begun = values.filter((rule) => looks.store.place(curveName(job, rule)));
      const sources = new Map<string, OutputSource>();
      for (const { file } of progress ? [progress, ...begun] : begun) {
        const source = await looks.sourceOf(job, file);
        sources.set(JSON.stringify(source), source);
      }
      for (const source of sources.values()) {
        await jobOutput(watchedJob(tracker, due), source, looks.look).finally(() => rest(BETWEEN_LOOKS_MS));
      }
    } catch {
      // A lost line or a busy database is reported where it matters, and a look that is missed does no harm.
    }
  }
}
