// Times as text. Perch does not know a pool's time zone, so local time is UTC.
import { general, toInt32, twoDigits } from './numbers.ts';
import type { AbsoluteTime, RelativeTime } from './value.ts';

export const absoluteTime = (seconds: number, offset = 0): AbsoluteTime => ({ kind: 'abstime', seconds, offset });
export const relativeTime = (seconds: number): RelativeTime => ({ kind: 'reltime', seconds });

/** Fields out of range carry over, so month 13 is January of the next year. */
export function utcDate(year: number, month: number, day: number, seconds = 0): Date {
  return new Date(new Date(0).setUTCFullYear(year, month - 1, day) + seconds * 1000);
}

/** Reads "2024-03-01T12:00:00+01:00", where any separator will do and fields may be left off the end. */
export function readAbsoluteTime(text: string): AbsoluteTime | undefined {
  const zone = /(?<=.)(?:z[ \t-\r]*|([+-])(\d\d):?(\d\d))$/is.exec(text);
  const offset = zone?.[1] ? (zone[1] === '-' ? -60 : 60) * (Number(zone[2]) * 60 + Number(zone[3])) : 0;
  let rest = zone ? text.slice(0, zone.index) : text;
  const [year, month = 1, day = 0, hours = 0, minutes = 0, seconds = 0] = [4, 2, 2, 2, 2, 2].map((width) => {
    rest = rest.replace(/^\D+/, '');
    if (rest.length < width) return undefined;
    const field = parseInt(rest.slice(0, width));
    rest = rest.slice(width);
    return field;
  });
  if (year === undefined || /\d/.test(rest)) return undefined;
  const local = utcDate(year, month, day, hours * 3600 + minutes * 60 + seconds).getTime() / 1000;
  return local === -1 ? undefined : absoluteTime(local - offset, offset);
}

/** Reads "1+02:03:04.5" or "1d 2h 3m 4s". Fields count from the right, so the text is matched backwards. */
export function readRelativeTime(text: string): RelativeTime | undefined {
  const reverse = (part: string): string => [...part].reverse().join('');
  const backwards = reverse(text.replace(/\s+/g, ' '));
  const match =
    /^ ?(?:(?:s ?|(?=\d))(\d*(?:\.\d*)?) ?)?(?:[m:] ?(\d*) ?)?(?:[h:] ?(\d*) ?)?(?:[d+] ?(\d*) ?)?(- ?)?/i.exec(
      backwards,
    )!;
  if (match[0].length < backwards.length) return undefined;
  const [seconds, ...wholes] = match.slice(1, 5).map((digits = '') => Number(reverse(digits)) || 0);
  const [minutes, hours, days] = wholes.map((field) => (field < 2 ** 31 ? field : 0));
  return relativeTime((match[5] ? -1 : 1) * (((days! * 86400 + hours! * 3600 + minutes! * 60) | 0) + seconds!));
}

/** Whole seconds as days, hours, minutes and seconds, each with the sign of the whole. */
export function splitSeconds(total: number): [days: number, hours: number, minutes: number, seconds: number] {
  const [days, hours, minutes] = [total / 86400, (total % 86400) / 3600, (total % 3600) / 60].map(Math.trunc);
  return [days! + 0, hours! + 0, minutes! + 0, (total % 60) + 0];
}

/** A duration loses its fraction, and all but 32 bits, whenever HTCondor converts it. */
export function wholeSeconds(time: AbsoluteTime | RelativeTime): number {
  return time.kind === 'reltime' ? toInt32(time.seconds) : time.seconds;
}

export function timeText(time: AbsoluteTime | RelativeTime): string {
  return time.kind === 'abstime' ? absoluteText(time) : relativeText(time.seconds);
}

function absoluteText({ seconds, offset }: AbsoluteTime): string {
  const date = new Date((seconds + offset) * 1000);
  const day = [date.getUTCFullYear(), twoDigits(date.getUTCMonth() + 1), twoDigits(date.getUTCDate())];
  const clock = [date.getUTCHours(), date.getUTCMinutes(), date.getUTCSeconds()].map(twoDigits);
  const minutes = Math.trunc(toInt32(Math.abs(offset)) / 60);
  const zone = [Math.trunc(minutes / 60), minutes % 60].map(twoDigits);
  return `${day.join('-')}T${clock.join(':')}${offset > 0 ? '+' : '-'}${zone.join(':')}`;
}

function relativeText(total: number): string {
  const size = Math.abs(total);
  const [days, hours, minutes, seconds] = splitSeconds(toInt32(size));
  const last = Number.isFinite(size) ? general(seconds + (size % 1), 6).toLowerCase() : 'nan';
  const fields = [twoDigits(hours), twoDigits(minutes), last.padStart(2, '0')];
  const shown = fields.slice(days || hours ? 0 : minutes ? 1 : 2);
  return `${total < 0 ? '-' : ''}${days ? `${days}+` : ''}${shown.join(':')}`;
}
