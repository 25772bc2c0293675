import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '../../../core/api/connections.ts';
import type {
  Job,
  ResubmitRequest,
  Submission,
  SubmissionCalls,
  SubmitRequest,
} from '../../../core/api/submissions.ts';
import { PerchError, toFailure } from '../../../core/errors.ts';
import { renderSubmitFile } from '../../../core/plan/render.ts';
import { ResultLedger } from '../store/submission-results.ts';
import type { Intent, SubmissionRecord } from '../store/submission-store.ts';
import type { History } from './step/history.ts';
import { InputView } from './sending/input-view.ts';
import { prepare } from './sending/prepare.ts';
import { editedFrom } from './reruns/file-changes.ts';
import { linkRerun, planRerun } from './reruns/resubmit.ts';
import { removeRoot, rootFor } from './step/root.ts';
import { send } from './sending/send.ts';
import { Tracker, type Parts } from './step/tracker.ts';
import { pauseAfter, Watcher } from './loop.ts';

const isUnsettled = ({ state }: SubmissionRecord): boolean => state === 'sending' || state === 'unknown';

function isAtRest({ state, counts, unfetched }: Submission): boolean {
  return (
    state === 'not-sent' || state === 'finished' || (counts.held > 0 && !(counts.idle + counts.running + unfetched))
  );
}

/** Submits, follows and resubmits, for the window and the command alike. */
export class SubmissionService implements SubmissionCalls {
  readonly tracker: Tracker;
  readonly #parts: Parts;
  readonly #history: History;
  readonly #underWay = new Map<string, Promise<Submission>>();
  #isWatching = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.tracker = new Tracker(parts);
    this.#history = this.tracker.history;
  }

  async submit(request: SubmitRequest): Promise<Submission> {
    return this.submitTo(this.#parts.connections.get(request.connection), request);
  }

  /** Throws where nothing could be planned. Once the plan is stored, a failure is in the submission that it returns. */
  submitTo(connection: Connection, request: Omit<SubmitRequest, 'connection'>): Promise<Submission> {
    const { token, file, text, force = false, allowCommands = false } = request;
    const jobs = request.jobs && [...new Set(request.jobs)].sort((a, b) => a - b);
    const choices = { force, allowCommands, results: 'left-out' as const, jobs };
    return this.#once(token, () =>
      this.#start({ token, file: resolve(file), connection, choices, resubmits: null }, text),
    );
  }

  async resubmit(request: ResubmitRequest): Promise<Submission> {
    const { connection } = request;
    return this.resubmitTo(connection === undefined ? undefined : this.#parts.connections.get(connection), request);
  }

  /** With no connection, it goes over the one that its jobs last used. */
  resubmitTo(elsewhere: Connection | undefined, request: Omit<ResubmitRequest, 'connection'>): Promise<Submission> {
    const { token, submission: id, only } = request;
    return this.#once(token, async () => {
      if (isUnsettled(this.#history.record(id))) await this.#round(id);
      else if (only) {
        // A login that fails is reported here, and not asked for twice.
        await this.#parts.sessions.open(elsewhere ?? this.tracker.connectionOf(this.#history.record(id)));
        await this.#catchUp([id, ...this.#history.reruns.laterThan(id)]);
      }
      const earlier = this.#history.record(id);
      if (isUnsettled(earlier)) {
        throw new PerchError(
          'unsettled',
          `Submission ${id} may still reach the pool. Wait until Perch knows, so that it doesn't run twice.`,
        );
      }
      const { text, latest, sentLike, ...rerun } = planRerun(this.#history, earlier, request);
      rerun.choices.editedFrom = await editedFrom(this.#history, this.#parts.files, latest, text);
      const wish = {
        token,
        file: earlier.file,
        connection: elsewhere ?? this.tracker.connectionOf(sentLike),
        ...rerun,
      };
      const retried = earlier.state === 'not-sent' ? earlier : undefined;
      const rowsOf = rerun.choices.part?.rowsOf ?? (request.keepsRows ? id : undefined);
      const sent = await this.#start(wish, text, { retried, rowsOf });
      await this.#removeReplaced(this.#history.reruns.earlierThan(sent.id));
      return sent;
    });
  }

  async listSubmissions(page: { offset: number; limit: number }): Promise<{ total: number; rows: Submission[] }> {
    const { submissions } = this.#history;
    const rows = submissions.newestFirst(page.offset, page.limit).map((record) => this.#history.describe(record));
    return { total: submissions.count(), rows };
  }

  async listJobs(page: Parameters<SubmissionCalls['listJobs']>[0]): Promise<Job[]> {
    return this.#history.listJobs(page.submission, page.offset, page.limit, page.state);
  }

  async submissionText(id: number): Promise<string> {
    return this.#history.submissions.text(this.#history.record(id).id);
  }

  /** Returns when every job has ended or is held and its results are home, or when the submission proves not sent. */
  async wait(id: number): Promise<Submission> {
    this.#history.submissions.pauseFetching(id, false);
    let changedAt = Date.now();
    for (;;) {
      const before = this.#history.record(id);
      if (before.state === 'finished' || before.state === 'not-sent') return this.#history.describe(before);
      await this.#round(id).catch((error: unknown) => {
        // The next round logs in again, and fails if that can't be done.
        if (!['connection-lost', 'lease-lost'].includes(toFailure(error).code)) throw error;
      });
      const submission = this.#history.announce(id);
      if (isAtRest(submission)) return submission;
      const after = this.#history.record(id);
      if (after.logOffset !== before.logOffset) changedAt = Date.now();
      await sleep(pauseAfter(after, Date.now() - changedAt), undefined, { signal: this.tracker.closing });
    }
  }

  /** Settles what it can, logging in where it must. The rest stay `unknown`. */
  async settleAll(): Promise<void> {
    for (const { id } of this.#history.submissions.unfinished().filter(isUnsettled)) {
      await this.#round(id).catch(() => this.tracker.noteIfAbandoned(id));
    }
    await this.#removeReplaced(this.#history.submissions.unfinished().map(({ id }) => id));
  }

  watch(): void {
    if (!this.#isWatching) void new Watcher(this.tracker, this.#parts.sessions).run();
    this.#isWatching = true;
  }

  close(): Promise<void> {
    return this.tracker.close();
  }

  async #round(id: number): Promise<void> {
    const connection = this.tracker.connectionOf(this.#history.record(id));
    await this.tracker.round(id, await this.#parts.sessions.open(connection));
  }

  /** As far as it can. A round stores its own failure, and the next one goes on from there. */
  async #catchUp(ids: number[]): Promise<void> {
    for (const id of ids) {
      const record = this.#history.record(id);
      if (record.state === 'submitted' || isUnsettled(record)) await this.#round(id).catch(() => {});
    }
  }

  #removeReplaced(ids: number[]): Promise<void> {
    return this.#catchUp(ids.filter((id) => this.#history.reruns.removalsDue(id).length));
  }

  async #once(token: string, start: () => Promise<Submission>): Promise<Submission> {
    if (this.#underWay.has(token)) return this.#underWay.get(token)!;
    const stored = this.#history.submissions.withToken(token);
    if (stored) return this.#history.describe(stored);
    const starting = start().finally(() => this.#underWay.delete(token));
    this.#underWay.set(token, starting);
    return starting;
  }

  /** A retry takes the place and number of the submission that was not sent. */
  async #start(
    wish: Omit<Intent, 'root'>,
    text: string,
    { retried, rowsOf }: { retried?: SubmissionRecord; rowsOf?: number } = {},
  ): Promise<Submission> {
    const { database, sessions, files } = this.#parts;
    const { submissions, jobs } = this.#history;
    const session = await sessions.open(wish.connection);
    const intent = { ...wish, root: rootFor(session.transport, wish.file, wish.token) };
    const inputs = new InputView(new ResultLedger(database, intent.file), intent.choices.results);
    const earlierQueue = rowsOf === undefined ? undefined : submissions.queue(rowsOf);
    const plan = await prepare(text, intent, { session, inputs, files }, earlierQueue);
    const submitText = renderSubmitFile(plan, intent);
    if (retried) await removeRoot(session.transport, retried.root);

    const store = database.transaction(() => {
      // Another process may have got here first.
      const rival = submissions.withToken(intent.token) ?? (retried && submissions.find(retried.id));
      if (rival && rival.token !== retried?.token) return { id: rival.id };
      const id = submissions.add(intent, text, plan, retried?.id);
      jobs.add(id, plan);
      linkRerun(this.#history, intent, id, plan);
      return { id, lease: this.tracker.lease(id) };
    });
    const { id, lease } = store.immediate();
    const stored = this.#history.announce(id);
    if (!lease) return stored;
    await this.tracker.run(id, session, lease, (context) => send(context, plan, submitText));
    return this.#history.describe(this.#history.record(id));
  }
}
