import { resolve } from 'node:path';
import type {
  CasesRun,
  ResubmitRequest,
  RunCasesRequest,
  SubmissionCalls,
  SubmitRequest,
} from '../../../core/api/submissions.ts';
import type { Connection } from '../../../core/connection.ts';
import { PerchError } from '../../../core/errors.ts';
import { stuckJobs } from '../../../core/study/history/news.ts';
import type { Due } from '../../../core/study/provenance/due.ts';
import { canForget, isOpen, type Submission } from '../../../core/study/submission.ts';
import type { Choices, SubmissionRecord } from '../store/submission-store.ts';
import { ignoring } from '../transport/failures.ts';
import { Loop } from './loop.ts';
import { NothingDue } from './reruns/due-cases.ts';
import { editedFrom, withTodaysRemarks } from './reruns/file-changes.ts';
import { planRerun } from './reruns/resubmit.ts';
import { discardWaiting, waitingFolder } from './results/filled.ts';
import { missingFolderOf } from './results/relocate.ts';
import { Standings } from './standings/standings.ts';
import { commit } from './step/context.ts';
import type { History } from './step/history.ts';
import { folderMoved } from './step/root.ts';
import { move } from './step/states.ts';
import { Tracker, type Parts } from './step/tracker.ts';
import { start } from './start.ts';

const isUnsettled = ({ state }: SubmissionRecord): boolean => state === 'sending' || state === 'unknown';

/** A wait ends after this many rounds in a row that lost the line. */
const LOST_LINES = 10;

/** Nothing more will happen until the user does something. */
function isAtRest({ state, counts, unfetched, stuck, fetchPaused }: Submission): boolean {
  // Another process is removing its folder, and is about to finish it.
  if (!(counts.idle + counts.running + counts.held + unfetched)) return false;
  return state === 'submitted' && counts.idle + counts.running <= stuckJobs(stuck) && (!unfetched || fetchPaused);
}

function requireLost(submission: Submission): void {
  if (canForget(submission)) return;
  const { id, state } = submission;
  throw new PerchError(
    'not-lost',
    isOpen(state)
      ? `Perch can still follow submission ${id}. To stop its jobs, remove them.`
      : `There is nothing to forget: submission ${id} ${state === 'finished' ? 'has finished' : 'was not sent'}.`,
  );
}

/** Submits, follows and resubmits, for the window and the command alike. */
export class SubmissionService implements SubmissionCalls {
  readonly tracker: Tracker;
  readonly loop: Loop;
  readonly standings: Standings;
  readonly #parts: Parts;
  readonly #history: History;
  readonly #underWay = new Map<string, Promise<Submission>>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.tracker = new Tracker(parts);
    this.loop = new Loop(this.tracker, parts.sessions);
    this.standings = new Standings(this.tracker);
    this.#history = this.tracker.history;
  }

  async submit(request: SubmitRequest): Promise<Submission> {
    return this.submitTo(this.#parts.connections.get(request.connection), request);
  }

  /** Throws where nothing could be planned. Once the plan is stored, a failure is in the submission that it returns. */
  submitTo(connection: Connection, request: Omit<SubmitRequest, 'connection'>): Promise<Submission> {
    const { token, file, text, force = false, allowCommands = false } = request;
    const jobs = request.jobs && [...new Set(request.jobs)].sort((a, b) => a - b);
    const results: Choices['results'] = request.continueFromResults ? 'sent' : 'left-out';
    const choices = { force, allowCommands, results, jobs };
    return this.#once(token, async () => {
      await this.#parts.values.judge(file, text);
      return start(this, { token, file: resolve(file), connection, choices, resubmits: null }, text);
    });
  }

  async runCases(request: RunCasesRequest): Promise<CasesRun> {
    if (request.connection !== undefined)
      return this.runCasesOn(this.#parts.connections.get(request.connection), request);
    const last = this.standings.records.store.newestOf(resolve(request.file));
    if (last === undefined)
      throw new PerchError('unknown-submission', 'This file has not been submitted yet. Submit it first.');
    return this.runCasesOn(this.#poolOf(this.#history.record(last)), request);
  }

  async runCasesOn(connection: Connection, request: Omit<RunCasesRequest, 'connection'>): Promise<CasesRun> {
    const { token, text, force = false, allowCommands = false, cases } = request;
    const file = resolve(request.file);
    const results = request.continueFromResults ? 'sent' : 'undone';
    const choices: Choices = { force, allowCommands, results, due: cases ?? 'changed' };
    let due: Due | undefined;
    try {
      const submission = await this.#once(token, async () => {
        // A login that fails is reported here, and not asked for twice.
        await this.#parts.sessions.open(connection);
        await this.#catchUp(this.#submissionsOf(file).reverse());
        await this.#parts.values.judge(file, text);
        // Its inputs are those that the newest submission started from, as for a resubmit of that.
        const wish = { token, file, connection, choices, resubmits: this.#submissionsOf(file)[0] ?? null };
        const sent = await start(this, wish, text, { onPicked: (picked) => (due = picked) });
        await this.#removeReplaced(this.#history.reruns.earlierThan(sent.id));
        return sent;
      });
      return { due, submission };
    } catch (error) {
      if (error instanceof NothingDue) return { due: error.due };
      throw error;
    }
  }

  async resubmit(request: ResubmitRequest): Promise<Submission> {
    const { connection } = request;
    return this.resubmitTo(connection === undefined ? undefined : this.#parts.connections.get(connection), request);
  }

  /** With no connection, it goes over the one that its jobs last used. */
  resubmitTo(elsewhere: Connection | undefined, request: Omit<ResubmitRequest, 'connection'>): Promise<Submission> {
    const { token, submission: id, only } = request;
    return this.#once(token, async () => {
      await this.#judge(id);
      if (isUnsettled(this.#history.record(id))) await this.#round(id);
      else if (only) {
        // A login that fails is reported here, and not asked for twice.
        await this.#parts.sessions.open(elsewhere ?? this.#poolOf(this.#history.record(id)));
        await this.#catchUp(this.#history.reruns.withLater(id));
      }
      const earlier = this.#history.record(id);
      const missing = missingFolderOf(earlier, []);
      if (missing) throw folderMoved(earlier, missing);
      if (isUnsettled(earlier)) {
        throw new PerchError(
          'unsettled',
          `Submission ${id} may still reach the pool. Wait until Perch knows, so that it doesn't run twice.`,
        );
      }
      const { text: asked, latest, sentLike, ...rerun } = planRerun(this.#history, earlier, request);
      const text = request.text ?? (await withTodaysRemarks(this.#parts.files, earlier.file, asked));
      rerun.choices.editedFrom = await editedFrom(this.#history, this.#parts.files, latest, text);
      const wish = {
        token,
        file: earlier.file,
        connection: elsewhere ?? this.#poolOf(sentLike),
        ...rerun,
      };
      // Under its old number, a run of due cases would not count as their latest.
      const isOvertaken = earlier.choices.due && this.#submissionsOf(earlier.file).some((each) => each > id);
      const retried = earlier.state === 'not-sent' && !isOvertaken ? earlier : undefined;
      const { part } = rerun.choices;
      const rowsOf = part ? (part.freshRows ? undefined : part.rowsOf) : request.keepsRows ? id : undefined;
      const sent = await start(this, wish, text, { retried, rowsOf });
      await this.#removeReplaced(this.#history.reruns.earlierThan(sent.id));
      return sent;
    });
  }

  /** Returns when the submission and the reruns of its jobs can no longer change, or only by the user's hand. */
  async wait(id: number, afterRound?: (submission: Submission) => void): Promise<Submission> {
    const until = (submission: Submission): boolean => {
      afterRound?.(submission);
      return isAtRest(submission);
    };
    await this.#judge(id);
    const { submissions, reruns } = this.#history;
    const waited = new Map<number, Submission>();
    // Its jobs may be resubmitted during the wait.
    for (let ids = [id]; ids.length; ids = reruns.laterThan(id).filter((later) => !waited.has(later))) {
      for (const each of ids) {
        submissions.pauseFetching(each, false);
        waited.set(each, await this.loop.follow(each, { patience: LOST_LINES, outlastsOpenFiles: true, until }));
      }
    }
    if (!waited.values().some(({ unfetched }) => unfetched)) return this.#history.submission(id);
    throw new PerchError('cancelled', `Fetching was stopped. "perch wait ${id}" takes it up again.`);
  }

  /** Settles what it can, logging in where it must. The rest stay `unknown`. */
  async settleAll(): Promise<void> {
    const open = (): SubmissionRecord[] => this.#history.submissions.unfinished();
    await this.#catchUp(open().flatMap((record) => (isUnsettled(record) ? record.id : [])));
    await this.#removeReplaced(open().map(({ id }) => id));
  }

  async catchUp(id: number): Promise<void> {
    await this.#judge(id);
    for (const each of this.#history.reruns.withLater(id)) await this.#round(each);
  }

  async forget(id: number): Promise<Submission> {
    const { database } = this.#parts;
    const before = this.#history.submission(id);
    if (before.state === 'forgotten') return before;
    requireLost(before);
    this.tracker.interrupt(id);
    const lease = await this.tracker.awaitLease(id);
    try {
      commit({ database, lease }, () => {
        const now = this.#history.submission(id);
        requireLost(now);
        move(database, id, 'forget');
        this.#history.jobs.forget(id, now.asOf ?? Date.now());
      });
      discardWaiting(waitingFolder(this.#history.record(id)));
    } finally {
      lease.release();
    }
    return this.#history.announce(id);
  }

  async cancelTransfer({ submission: id, direction }: Parameters<SubmissionCalls['cancelTransfer']>[0]): Promise<void> {
    const { jobs, submissions } = this.#history;
    // Otherwise the next round would start the same fetch again.
    if (direction === 'down' && jobs.tally(id).unfetched) submissions.pauseFetching(id, true);
    this.tracker.interrupt(id);
    this.#history.announce(id);
  }

  async resumeFetching(id: number): Promise<void> {
    await this.tracker.open(id);
    this.#history.submissions.pauseFetching(id, false);
    this.#history.announce(id);
    await this.#round(id).catch(ignoring('cancelled'));
  }

  /** Newest first. */
  #submissionsOf(file: string): number[] {
    return this.standings.records.store.submissionsOf(file).flatMap(({ id, deleted }) => (deleted ? [] : id));
  }

  #judge(id: number): Promise<void> {
    return this.#parts.values.judge(this.#history.record(id).file);
  }

  /** The connection over which its jobs run again. */
  #poolOf(record: SubmissionRecord): Connection {
    if (!record.choices.isImported) return this.tracker.connectionOf(record);
    const message = `Submission ${record.id} came with an exported study. Submit the study to a pool of your own.`;
    throw new PerchError('unknown-connection', message);
  }

  async #round(id: number): Promise<void> {
    await this.loop.follow(id, { until: () => true });
  }

  /** As far as it can. A round stores its own failure, and the next one goes on from there. */
  async #catchUp(ids: number[]): Promise<void> {
    for (const id of ids) await this.#round(id).catch(() => {});
  }

  #removeReplaced(ids: number[]): Promise<void> {
    return this.#catchUp(ids.filter((id) => this.#history.reruns.removalsDue(id).length));
  }

  async #once(token: string, begin: () => Promise<Submission>): Promise<Submission> {
    if (this.#underWay.has(token)) return this.#underWay.get(token)!;
    const stored = this.#history.submissions.withToken(token);
    if (stored) return this.#history.describe(stored);
    const starting = begin().finally(() => this.#underWay.delete(token));
    this.#underWay.set(token, starting);
    return starting;
  }
}
