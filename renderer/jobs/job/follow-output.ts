import type { JobName, JobOutput, OutputSource } from '../../../core/api/watch.ts';
import { toFailure } from '../../../core/errors.ts';
import { perch } from '../../state/bridge.ts';
import { attempt } from '../../state/notices.svelte.ts';

/** Each look troubles the scheduler, so looks grow rarer the longer the pane stays open. */
const PAUSE_MS = { first: 3000, growth: 1.1, longest: 30_000 };
const DWELL_MS = 250;

/** Reports a job's output, again and again while it runs. The function that it gives stops that. */
export function followOutput(
  request: JobName & { source: OutputSource },
  isRunning: boolean,
  report: (output: JobOutput) => void,
): () => void {
  let isStopped = false;
  let pause = PAUSE_MS.first;
  let timer = setTimeout(() => void attempt(look), isRunning ? DWELL_MS : 0);

  async function look(): Promise<void> {
    if (!isRunning || !document.hidden) {
      const output = await perch.jobOutput(request).catch((error: unknown): JobOutput => {
        const { message, detail } = toFailure(error);
        return { absent: message, detail };
      });
      if (isStopped) return;
      report(output);
    }
    if (isRunning) timer = setTimeout(() => void attempt(look), pause);
    pause = Math.min(pause * PAUSE_MS.growth, PAUSE_MS.longest);
  }

  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
