import type { Submission } from '../../core/study/submission.ts';
import type { ChosenJob } from '../../core/api/trial.ts';
import type { TrialResult } from '../../core/study/trial/result.ts';
import { launchedBy } from '../../core/forms/program/launcher.ts';
import { parseDocument, type SubmitDocument } from '../../core/submit/document.ts';
import { join } from '../../core/submit/paths.ts';
import { analyst } from '../state/analyst.svelte.ts';
import { on, perch } from '../state/bridge.ts';
import { computer } from '../state/computer.ts';
import { history } from '../state/history.svelte.ts';
import { attempt } from '../state/notices.svelte.ts';
import type { Question } from '../state/question.svelte.ts';
import type { Document } from './document.svelte.ts';

interface Try {
  index: number;
  /** What `gistOf` gave for the text that was tried. */
  gist: string;
  /** Absent on this computer. */
  submission?: number;
  result?: TrialResult;
}

/** What a try's result leads the user to change, and where the job runs. Neither makes it another job. */
const ASIDE = /^(?:request_\w+|transfer_input_files|should_transfer_files|when_to_transfer_output|requirements|rank)$/;

function gistOf({ statements, text }: SubmitDocument): string {
  const matter = statements.filter((each) => (each.kind === 'command' ? !ASIDE.test(each.key) : each.kind === 'queue'));
  return matter.map(({ range }) => text.slice(range.from, range.to).trim()).join('\n');
}

const programOf = ([executable = 'this job', ...args]: string[]): string =>
  launchedBy(executable, args)?.program ?? executable;

/** The document whose job is running on this computer, which runs one try at a time. */
let runningHere: Document | undefined = $state.raw();

/** A job's latest try. It outlives the Review step, so that the user can change the job while it runs. */
export class Trial {
  wantedNumber: number = $state(0);
  limitSeconds: number = $state(600);
  output: string = $state('');
  latest: Try | undefined = $state.raw();
  readonly #job: Document;
  readonly #stopListening = on('submissionChanged', (submission) => void this.#notice(submission));

  readonly isRunningHere: boolean = $derived.by(() => runningHere === this.#job);
  /** The name of another document, whose try on this computer must end first. */
  readonly waitsFor: string | undefined = $derived(this.isRunningHere ? undefined : runningHere?.name);
  /** Whether the text is now of another job than the one that was tried. */
  readonly isOutdated: boolean = $derived.by(() => this.latest?.gist !== gistOf(this.#job.doc));
  readonly submission: Submission | undefined = $derived(history.rows.find(({ id }) => id === this.latest?.submission));

  constructor(job: Document) {
    this.#job = job;
  }

  chosenJob(index: number): ChosenJob {
    const { path, folder, name, text } = this.#job;
    return { file: path ?? join(folder, name, computer.platform), text, index, submitter: analyst.submitter };
  }

  async here(index: number, ask: (question: Question) => Promise<unknown>): Promise<void> {
    if (!(await this.#job.isWritten('tried'))) return;
    const job = this.chosenJob(index);
    const view = await attempt(() => perch.viewJob(job));
    const answer =
      view &&
      (await ask({
        title: `Run ${programOf(view.command)} on this computer?`,
        text: 'It runs as you, in a scratch folder with copies of the files that would be sent. It can still reach your other files, so go on only if you trust it.',
        lines: [view.command.join(' ')],
        answers: ['Run it'],
      }));
    if (!answer || runningHere) return;
    const started = { index, gist: gistOf(parseDocument(job.text)) };
    const stopListening = on('trialOutput', (text) => (this.output = text));
    runningHere = this.#job;
    this.output = '';
    this.latest = started;
    const result = await attempt(() => perch.tryHere({ ...job, limitSeconds: this.limitSeconds }));
    stopListening();
    runningHere = undefined;
    this.latest = result && { ...started, result };
  }

  /** That job of the saved text has gone to the pool. */
  follow(index: number, submission: Submission): void {
    this.latest = { index, gist: gistOf(parseDocument(this.#job.origin.text)), submission: submission.id };
    void this.#notice(submission);
  }

  /** A try on the pool goes on, in Jobs. One on this computer would have no Stop button left. */
  end(): void {
    this.#stopListening();
    if (this.isRunningHere) void attempt(() => perch.stopTrial());
  }

  async #notice({ id, counts, unfetched }: Submission): Promise<void> {
    const tried = this.latest;
    if (tried?.submission !== id || counts.idle + counts.running + unfetched) return;
    const result = await attempt(() => perch.poolTrialResult({ submission: id, submitter: analyst.submitter }));
    if (this.latest?.submission === id) this.latest = result && { ...tried, result };
  }
}
