import { successCodesIn } from '../../../../core/builders/policy/exit-write.ts';
import { PerchError } from '../../../../core/errors.ts';
import { zoneOf } from '../../../../core/log/event-time.ts';
import { completeLength, parseEvents } from '../../../../core/log/events.ts';
import { applyEvent } from '../../../../core/log/progress.ts';
import { EVENT_LOG } from '../../../../core/plan/plan.ts';
import { withHoldsAtSubmit } from './at-submit.ts';
import { inspectHolds } from './inspect.ts';
import { commit, type Context } from '../step/context.ts';

/** The last event of a cluster that was fed to the queue gradually. */
const CLUSTER_REMOVED = 36;

/** Reads the event log on from the saved offset. Jobs and offset are saved together, so no event counts twice. */
export async function follow(context: Context): Promise<void> {
  const { session, record, submissions, jobs } = context;
  const path = `${record.root}/${EVENT_LOG}`;
  const log = await session.transport.stat(path);
  if (!log && !(await session.transport.stat(record.root))) {
    throw new PerchError(
      'folder-missing',
      `The jobs' folder ${record.root} is gone, so Perch can't follow them. Put it back, or remove them with "condor_rm ${record.cluster}" and resubmit.`,
    );
  }
  if (!log || log.bytes === record.logOffset) return;

  const since = record.sentAt ?? record.createdAt;
  const furtherSuccesses = successCodesIn(submissions.commands(record.id));
  let zone = record.logZone;
  // A log that has shrunk was started afresh.
  let offset = log.bytes < record.logOffset ? 0 : record.logOffset;
  let unread = Buffer.alloc(0);
  for await (const chunk of session.transport.read(path, offset)) {
    context.lease.signal.throwIfAborted();
    unread = Buffer.concat([unread, chunk]);
    const length = completeLength(unread);
    const logged = parseEvents(unread.toString('utf8', 0, length)).filter(({ cluster }) => cluster === record.cluster);
    const events = withHoldsAtSubmit(context, logged);
    unread = unread.subarray(length);
    offset += length;
    if (events[0]) zone ??= zoneOf(events[0].stamp, since);
    const clock = { since, zone: zone ?? 0 };
    const eventsByProc = Map.groupBy(events, ({ proc }) => proc);
    const holds = await inspectHolds(context, events, furtherSuccesses);
    commit(context, () => {
      jobs.advance(record.id, eventsByProc, (progress, own, successExitCode) => {
        const successCodes = [successExitCode, ...furtherSuccesses];
        const job = own.reduce((before, event) => applyEvent(before, event, clock, successCodes), progress);
        return job.state === 'held' ? { ...job, ...holds.get(own[0]!.proc) } : job;
      });
      if (events.some(({ code }) => code === CLUSTER_REMOVED)) jobs.removeUnmade(record.id);
      submissions.setLogPlace(record.id, offset, zone);
    });
  }
}
