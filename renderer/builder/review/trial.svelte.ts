import type { Submission } from '../../../core/api/submissions.ts';
import type { ChosenJob, TrialResult } from '../../../core/api/trial.ts';
import { launchedBy } from '../../../core/builders/program-launcher.ts';
import { join } from '../../../core/submit/paths.ts';
import { analysis } from '../../state/analysis.svelte.ts';
import { on, perch } from '../../state/bridge.ts';
import { computer } from '../../state/computer.ts';
import { draft } from '../../state/draft.svelte.ts';
import { history } from '../../state/history.svelte.ts';
import { attempt } from '../../state/notices.svelte.ts';
import { questions } from '../../state/question.svelte.ts';
import { submitting } from '../../state/submitting.svelte.ts';

export const chosenJob = (index: number): ChosenJob => ({
  file: draft.path ?? join(draft.folder, draft.name, computer.platform),
  text: draft.text,
  index,
  submitter: analysis.submitter,
});

interface Try {
  index: number;
  /** Of the draft that it belongs to. */
  generation: number;
  /** Absent on this computer. */
  submission?: number;
  result?: TrialResult;
}

/** The latest try. It outlives the Review step, so that the user can change the job while it runs. */
const programOf = ([executable = 'this job', ...args]: string[]): string =>
  launchedBy(executable, args)?.program ?? executable;

class Trial {
  wantedNumber: number = $state(0);
  limitSeconds: number = $state(600);
  output: string = $state('');
  #latest: Try | undefined = $state.raw();

  readonly isRunningHere: boolean = $derived.by(() =>
    Boolean(this.#latest && !this.#latest.result && this.#latest.submission === undefined),
  );
  readonly current: Try | undefined = $derived.by(() =>
    this.isRunningHere || this.#latest?.generation === draft.generation ? this.#latest : undefined,
  );
  readonly submission: Submission | undefined = $derived(
    history.rows.find(({ id }) => id === this.current?.submission),
  );

  constructor() {
    on('trialOutput', (text) => (this.output = text));
    on('submissionChanged', (submission) => void this.#notice(submission));
  }

  async here(index: number): Promise<void> {
    const job = chosenJob(index);
    const view = await attempt(() => perch.viewJob(job));
    const answer =
      view &&
      (await questions.ask({
        title: `Run ${programOf(view.command)} on this computer?`,
        text: 'It runs as you, in a scratch folder with copies of the files that would be sent. It can still reach your other files, so go on only if you trust it.',
        lines: [view.command.join(' ')],
        answers: ['Run it'],
      }));
    if (!answer) return;
    const started = { index, generation: draft.generation };
    this.output = '';
    this.#latest = started;
    const result = await attempt(() => perch.tryHere({ ...job, limitSeconds: this.limitSeconds }));
    this.#latest = result && { ...started, result };
  }

  onPool(index: number): Promise<void> {
    return submitting.submitOne(index, (submission) => {
      this.#latest = { index, generation: draft.generation, submission: submission.id };
      void this.#notice(submission);
    });
  }

  async #notice({ id, counts, unfetched }: Submission): Promise<void> {
    const tried = this.#latest;
    if (tried?.submission !== id || counts.idle + counts.running + unfetched) return;
    const result = await attempt(() => perch.poolTrialResult({ submission: id, submitter: analysis.submitter }));
    if (this.#latest?.submission === id) this.#latest = result && { ...tried, result };
  }
}

export const trial = new Trial();
