import type { LogEvent } from '../../../../core/log/events.ts';
import { EVENT } from '../../../../core/log/progress.ts';
import { readBoolean } from '../../../../core/submit/job-ad/values.ts';
import type { Context } from '../step/context.ts';

const HOLD_LINES = ['Job was held.', "submitted on hold at user's request", 'Code 15 Subcode 0'];

/** HTCondor logs no hold for `hold = true`, so this puts one after each such job's arrival. */
export function withHoldsAtSubmit({ record, submissions, jobs }: Context, events: LogEvent[]): LogEvent[] {
  const arrivals = events.filter(({ code }) => code === EVENT.submitted);
  if (!arrivals.length) return events;
  const common = submissions.commands(record.id).hold;
  const own = jobs.valuesOf('hold', record.id, arrivals[0]!.proc, arrivals.at(-1)!.proc);
  return events.flatMap((event) => {
    const hold = event.code === EVENT.submitted && (own.get(event.proc) ?? common);
    return hold && readBoolean(hold) ? [event, { ...event, code: EVENT.held, lines: HOLD_LINES }] : [event];
  });
}
