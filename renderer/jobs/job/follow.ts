import { attempt } from '../../state/notices.svelte.ts';

/** Each look troubles the scheduler, so looks grow rarer the longer the pane stays open. */
const PAUSE_MS = { first: 3000, growth: 1.1, longest: 30_000 };
const DWELL_MS = 250;

/** Reports what `ask` gives of a job, again and again while it runs. The function that it gives stops that. */
export function follow<Answer>(
  ask: () => Promise<Answer>,
  isRunning: boolean,
  report: (answer: Answer) => void,
): () => void {
  let isStopped = false;
  let pause = PAUSE_MS.first;
  let timer = setTimeout(() => void attempt(look), isRunning ? DWELL_MS : 0);

  async function look(): Promise<void> {
    if (!isRunning || !document.hidden) {
      const answer = await ask();
      if (isStopped) return;
      report(answer);
    }
    if (isRunning) timer = setTimeout(() => void attempt(look), pause);
    pause = Math.min(pause * PAUSE_MS.growth, PAUSE_MS.longest);
  }

  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
