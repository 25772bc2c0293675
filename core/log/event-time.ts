/** What it takes to read a log's times, which may lack both year and zone. All in milliseconds. */
export interface LogClock {
  /** When the jobs were submitted. */
  since: number;
  /** How far the access point's clock is ahead of UTC. */
  zone: number;
}

const DAY = 86_400_000;
const QUARTER_HOUR = 900_000;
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

/** The access point's zone, from the time that it logged for a submit whose real time is known. */
export function zoneOf(submitStamp: string, submittedAt: number): number {
  const logged = eventTime(submitStamp, { since: submittedAt, zone: 0 }) ?? submittedAt;
  return Math.round((logged - submittedAt) / QUARTER_HOUR) * QUARTER_HOUR || 0;
}
