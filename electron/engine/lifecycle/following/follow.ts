import { procOf } from '../../../../core/study/clusters.ts';
import { successCodesIn } from '../../../../core/forms/failure/exit-write.ts';
import { toFailure } from '../../../../core/errors.ts';
import { ClockChange, lastZoneOf, zoneOf, type LogClock } from '../../../../core/study/log/event-time.ts';
import { completeLength, EVENT, parseEvents, type LogEvent } from '../../../../core/study/log/events.ts';
import { applyEvent } from '../../../../core/study/log/progress.ts';
import { EVENT_LOG } from '../../../../core/study/plan/plan.ts';
import { readBoolean } from '../../../../core/submit/job-ad/values.ts';
import type { RemoteEntry } from '../../transport/transport.ts';
import { hasRootMoved, stagingGone } from '../step/root.ts';
import { commit, type Context } from '../step/context.ts';
import { jobsIn } from '../step/queue.ts';
import { heldAfter, inspectHolds } from './inspect.ts';

/** Enough of a log's end to hold its last events. */
const TAIL_BYTES = 256 * 1024;
/** By then HTCondor has made the log. */
const LOG_DUE_MS = 10_000;
/** How often the history notes that a quiet log was looked at. */
const SEEN_PAUSE_MS = 30_000;
const HOLD_LINES = ['Job was held.', "submitted on hold at user's request", 'Code 15 Subcode 0'];

/** A job that has come back this often may do so for ever. */
export const MANY_COMEBACKS = 5;

interface Part {
  events: LogEvent[];
  /** Its first bytes are an event's first. */
  startsWell: boolean;
  end: number;
}

/** An event of one of the submission's jobs, with that job's `proc` in place of its ProcId. */
type JobEvent = LogEvent & { zone: number };

async function* partsOf({ session, record, lease }: Context, start: number, limit: number): AsyncIterable<Part> {
  const numbers = new Set(record.clusters.map(({ number }) => number));
  let unread = Buffer.alloc(0);
  let end = start;
  for await (const chunk of session.transport.read(`${record.root}/${EVENT_LOG}`, start)) {
    lease.signal.throwIfAborted();
    unread = Buffer.concat([unread, chunk]).subarray(0, limit - end);
    const length = completeLength(unread);
    if (!length) continue;
    const text = unread.toString('utf8', 0, length);
    unread = unread.subarray(length);
    end += length;
    const events = parseEvents(text).filter(({ cluster }) => numbers.has(cluster));
    yield { events, startsWell: /^\d{3} \(/.test(text), end };
  }
}

/** HTCondor logs no hold for `hold = true`, so this puts one after each such job's arrival. */
function withHoldsAtSubmit({ record, submissions, jobs }: Context, events: JobEvent[]): JobEvent[] {
  const arrivals = events.filter(({ code }) => code === EVENT.submitted);
  if (!arrivals.length) return events;
  const common = submissions.commands(record.id).hold;
  const own = jobs.valuesOf('hold', record.id, arrivals[0]!.proc, arrivals.at(-1)!.proc);
  return events.flatMap((event) => {
    const hold = event.code === EVENT.submitted && (own.get(event.proc) ?? common);
    return hold && readBoolean(hold) ? [event, { ...event, code: EVENT.held, lines: HOLD_LINES }] : [event];
  });
}

/** The zone of each unread event, where the access point's clock has changed by `ahead` since the last read. */
async function zonesAcrossChange(
  context: Context,
  parts: AsyncIterable<Part> | Part[],
  clock: LogClock,
  ahead: number,
): Promise<number[]> {
  const change = new ClockChange(clock);
  for await (const { events } of parts) change.add(events);
  const inMs = (seconds: number | undefined): number | undefined => seconds && 1000 * seconds;
  for (const place of ['queue', 'history'] as const) {
    const jobs = await jobsIn(context, place).catch((error: unknown) => {
      // The log's own times must do where the scheduler won't answer.
      if (toFailure(error).code === 'connection-lost') throw error;
      return [];
    });
    for (const {
      ClusterId,
      ProcId,
      JobCurrentStartExecutingDate: start,
      EnteredCurrentStatus: end,
      JobStatus,
    } of jobs) {
      change.learn(`${ClusterId}.${ProcId}`, { start: inMs(start), end: JobStatus > 2 ? inMs(end) : undefined });
    }
  }
  return change.zones(ahead, context.record.seenAt ?? clock.since);
}

/** Jobs and offset are saved together, so no event counts twice. It gives the most comebacks of any job in it. */
async function apply(context: Context, logged: JobEvent[], end: number, since: number): Promise<number> {
  const { record, submissions, jobs } = context;
  const ofJobs = logged.flatMap((event) => {
    const proc = procOf(record.clusters, event.cluster, event.proc);
    return proc === undefined ? [] : { ...event, proc };
  });
  const events = withHoldsAtSubmit(context, ofJobs);
  const furtherSuccesses = successCodesIn(submissions.commands(record.id));
  const holds = await inspectHolds(context, heldAfter(events), furtherSuccesses);
  let comebacks = 0;
  commit(context, () => {
    jobs.advance(
      record.id,
      Map.groupBy(events, ({ proc }) => proc),
      (progress, own, successExitCode) => {
        const codes = [successExitCode, ...furtherSuccesses];
        const job = own.reduce((last, event) => applyEvent(last, event, { since, zone: event.zone }, codes), progress);
        comebacks = Math.max(comebacks, job.comebacks ?? 0);
        return job.state === 'held' ? { ...job, ...holds.get(own[0]!.proc) } : job;
      },
    );
    if (logged.some(({ code }) => code === EVENT.clusterRemoved)) jobs.removeUnmade(record.id);
    submissions.setLogPlace(record.id, end, logged.at(-1)?.zone ?? submissions.find(record.id)!.logZone);
  });
  return comebacks;
}

/** False where the log is not the one that was read before, so that the saved offset means nothing in it. */
async function readOn(context: Context, log: RemoteEntry, news: News): Promise<boolean> {
  const { record, submissions } = context;
  const { logOffset } = record;
  const since = record.sentAt ?? record.createdAt;
  const tailStart = Math.max(logOffset, log.bytes - TAIL_BYTES);
  const tail: Part[] = [];
  for await (const part of partsOf(context, tailStart, log.bytes)) tail.push(part);
  const last = tail.flatMap(({ events }) => events);
  const parts = (): AsyncIterable<Part> | Part[] =>
    tailStart === logOffset ? tail : partsOf(context, logOffset, log.bytes);

  let zoneAt: ((place: number) => number) | undefined;
  let place = 0;
  for await (const { events, startsWell, end } of parts()) {
    if (!news.hasGrown && logOffset > 0 && !startsWell) return false;
    news.hasGrown = true;
    if (events[0] && !zoneAt) {
      const { code, stamp } = events[0];
      const isHeadless = logOffset === 0 && code !== EVENT.submitted && code !== EVENT.clusterSubmitted;
      if (isHeadless) commit(context, () => submissions.markLogBroken(record.id));
      const first = isHeadless ? zoneOf((last.at(-1) ?? events[0]).stamp, log.modifiedMs) : zoneOf(stamp, since);
      const clock = { since, zone: record.logZone ?? first };
      const later = lastZoneOf(last, log.modifiedMs, clock);
      const zones = later === clock.zone ? [] : await zonesAcrossChange(context, parts(), clock, later - clock.zone);
      zoneAt = (each) => zones[each] ?? later;
    }
    const timed = events.map((event) => ({ ...event, zone: zoneAt!(place++) }));
    if ((await apply(context, timed, end, since)) >= MANY_COMEBACKS) news.hasComebacks = true;
  }
  return true;
}

export interface News {
  hasGrown: boolean;
  hasComebacks: boolean;
}

/** Reads the event log on from the saved offset. */
export async function follow(context: Context): Promise<News> {
  const { session, submissions } = context;
  const record = submissions.find(context.record.id)!;
  const lookedAt = Date.now();
  const log = await session.transport.stat(`${record.root}/${EVENT_LOG}`);
  if (hasRootMoved(record) || (!log && !(await session.transport.stat(record.root)))) {
    context.setLive(false);
    throw stagingGone(record);
  }
  const news = { hasGrown: false, hasComebacks: false };
  const bytes = log?.bytes ?? 0;
  const isSameLog =
    bytes > record.logOffset ? await readOn({ ...context, record }, log!, news) : bytes === record.logOffset;
  const isOverdue = !log && !record.logBroken && lookedAt - (record.sentAt ?? 0) > LOG_DUE_MS;
  if (!isSameLog || isOverdue) {
    commit(context, () => submissions.markLogBroken(record.id));
    if (log) return follow(context);
  }
  if (news.hasGrown || lookedAt - (record.seenAt ?? 0) > SEEN_PAUSE_MS) {
    commit(context, () => submissions.markSeen(record.id, lookedAt));
  }
  context.setLive(true);
  return news;
}
