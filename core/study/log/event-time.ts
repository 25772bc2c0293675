import { EVENT, numberIn, textIn, type LogEvent } from './events.ts';

/** What it takes to read a log's times, which may lack both year and zone. All in milliseconds. */
export interface LogClock {
  /** When the jobs were submitted. */
  since: number;
  /** How far the access point's clock is ahead of UTC. */
  zone: number;
}

const DAY = 86_400_000;
const QUARTER_HOUR = 900_000;
const HALF_HOUR = 2 * QUARTER_HOUR;
/** How far the clocks of the access point, its file server and a machine are taken to differ at most. */
const CLOCKS_AGREE = 240_000;
/** A greater change than summer time's is more likely a log that was copied, so it must fit more closely. */
const CHANGES = [
  { most: 4 * HALF_HOUR, within: CLOCKS_AGREE },
  { most: 48 * HALF_HOUR, within: 10_000 },
];
const STOPS: number[] = [EVENT.terminated, EVENT.held, EVENT.removed];
const STAMP = /^(?:(\d{4})-)?(\d\d)[/-](\d\d)[ T](\d\d):(\d\d):(\d\d(?:\.\d+)?)/;

/** Milliseconds since 1970, or null for a form that HTCondor is not known to write. */
export function eventTime(stamp: string, { since, zone }: LogClock): number | null {
  const parts = STAMP.exec(stamp);
  if (!parts) return null;
  const [, year, month, day, hour, minute, second] = parts.map(Number);
  const inYear = (chosen: number): number =>
    Date.UTC(chosen, month! - 1, day, hour, minute) + Math.round(second! * 1000) - (stamp.endsWith('Z') ? 0 : zone);
  if (year) return inYear(year);
  const earliest = since - 2 * DAY;
  const firstYear = new Date(earliest).getUTCFullYear();
  return inYear(inYear(firstYear) >= earliest ? firstYear : firstYear + 1);
}

/** The access point's zone, from the time that it logged for an event whose real time is known. */
export function zoneOf(stamp: string, instant: number): number {
  const logged = eventTime(stamp, { since: instant, zone: 0 }) ?? instant;
  return Math.round((logged - instant) / QUARTER_HOUR) * QUARTER_HOUR || 0;
}

/** The change of zone that explains a logged time being so far ahead of the real one. */
function changeFor(ahead: number): number | undefined {
  const change = Math.round(ahead / HALF_HOUR) * HALF_HOUR;
  const fits = CHANGES.some(({ most, within }) => Math.abs(change) <= most && Math.abs(ahead - change) < within);
  return fits ? change : undefined;
}

/** The real time of a job's end and start, where its last event gives them. HTCondor writes this one time in UTC. */
function instantsIn(event: LogEvent): JobInstants {
  const end = Date.parse(textIn(event, /^Job terminated .* at (\S+Z)/) ?? '');
  const seconds = numberIn(event, /^TimeExecute \(s\) *: +(\d+)/);
  return end ? { end, start: seconds === null ? undefined : end - 1000 * seconds } : {};
}

/**
 * The zone in which a log's last events were written. The file's own time is the real time of the very last. Where
 * the file was touched since, the last job to end still tells.
 */
export function lastZoneOf(events: readonly LogEvent[], modifiedMs: number, clock: LogClock): number {
  const changeAt = (event: LogEvent | undefined, instant: number = NaN): number | undefined =>
    event && changeFor((eventTime(event.stamp, clock) ?? NaN) - instant);
  const lastEnd = events.findLast((event) => instantsIn(event).end);
  return (
    clock.zone + (changeAt(events.at(-1), modifiedMs) ?? changeAt(lastEnd, lastEnd && instantsIn(lastEnd).end) ?? 0)
  );
}

/** The real times of a job's latest start and of its latest hold, removal or end. */
export interface JobInstants {
  start?: number;
  end?: number;
}

/** Finds each event's zone, in a log during which the access point's clock was changed. It is fed the log in parts. */
export class ClockChange {
  readonly #clock: LogClock;
  /** Each event's time as if the clock had not changed, and its real time where that is known. */
  readonly #marks: { time: number; instant?: number }[] = [];
  /** For each job, the places in `#marks` of its latest start and stop. */
  readonly #latest = new Map<string, { start?: number; end?: number }>();

  /** `clock` is the one before the change. */
  constructor(clock: LogClock) {
    this.#clock = clock;
  }

  add(events: readonly LogEvent[]): void {
    for (const event of events) {
      const id = `${event.cluster}.${event.proc}`;
      const place = this.#marks.push({ time: eventTime(event.stamp, this.#clock) ?? NaN }) - 1;
      if (event.code === EVENT.executing) this.#latest.set(id, { start: place });
      if (!STOPS.includes(event.code)) continue;
      this.#latest.set(id, { ...this.#latest.get(id), end: place });
      this.learn(id, instantsIn(event));
    }
  }

  learn(id: string, instants: JobInstants): void {
    for (const moment of ['start', 'end'] as const) {
      const mark = this.#marks[this.#latest.get(id)?.[moment] ?? -1];
      if (mark) mark.instant = instants[moment] ?? mark.instant;
    }
  }

  /** The clock ends up `ahead` of where it was. No event is older than `notBefore`. */
  zones(ahead: number, notBefore: number): number[] {
    const before = this.#eventsBefore(ahead, notBefore);
    // An event's own real time comes first, since a scheduler that was not restarted goes on in its old zone.
    return this.#marks.map(
      ({ time, instant = NaN }, place) =>
        this.#clock.zone + (changeFor(time - instant) ?? (place < before ? 0 : ahead)),
    );
  }

  /**
   * Time that runs backwards shows the place of the change. Otherwise it is the one that agrees with the most real
   * times, and between two of those, the longest silence.
   */
  #eventsBefore(ahead: number, notBefore: number): number {
    const agrees = (time: number, instant: number = NaN): number => Number(Math.abs(time - instant) < CLOCKS_AGREE);
    let best = { place: 0, votes: -Infinity, silence: 0 };
    let votes = 0;
    for (const [place, { time, instant }] of this.#marks.entries()) {
      const silence = time - (this.#marks[place - 1]?.time ?? notBefore);
      if (ahead < 0 && silence < -CLOCKS_AGREE) return place;
      const isPossible = place === 0 || silence > ahead - CLOCKS_AGREE;
      const isBetter = votes > best.votes || (votes === best.votes && Math.abs(silence) > best.silence);
      if (isPossible && isBetter) best = { place, votes, silence: Math.abs(silence) };
      votes += agrees(time, instant) - agrees(time - ahead, instant);
    }
    return best.place;
  }
}
