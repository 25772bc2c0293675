import type { Evaluation } from '../evaluation.ts';
import { Abandoned } from '../limits.ts';
import { toInt32, truncate, twoDigits } from '../numbers.ts';
import { adOf } from '../structures.ts';
import { absoluteTime, relativeTime, splitSeconds, wholeSeconds } from '../times.ts';
import { ERROR, isAd, isNumber, isTime, typeOf, type Scope, type Value } from '../value.ts';
import { type Builtin, type Builtins, eager, strict } from './builtin.ts';
import { integerOf } from './conversions.ts';
import { dayOfYear, formatClock } from './format-time.ts';

/** A text comes back as it is: only the parser reads times, and only from a literal. */
function toAbsoluteTime(values: Value[], run: Evaluation): Value {
  if (values.length === 0) return absoluteTime(run.now());
  const [time, zone] = values;
  if (values.length === 2 && !isNumber(zone) && typeOf(zone) !== 'reltime') return ERROR;
  const offset = isNumber(zone) ? toInt32(zone) : toInt32(integerOf(zone) ?? 0n);
  if (typeof time === 'bigint' && offset === -1) throw new Abandoned();
  if (isNumber(time)) return absoluteTime(toInt32(time), offset);
  if (isTime(time)) return time.kind === 'abstime' ? time : absoluteTime(wholeSeconds(time), offset);
  return typeof time === 'string' || time === undefined ? time : ERROR;
}

function toRelativeTime([time]: Value[]): Value {
  if (isTime(time)) return relativeTime(time.seconds);
  if (typeof time === 'string') return relativeTime(0);
  if (typeof time === 'bigint') return relativeTime(toInt32(time));
  return typeof time === 'number' ? relativeTime(time) : ERROR;
}

/** One field of a date, or the one at `place` of a duration's days, hours, minutes and seconds. */
function field(ofDate: ((date: Date) => number) | undefined, place?: 0 | 1 | 2 | 3): Builtin {
  return eager(1, 1, ([time]) => {
    if (!isTime(time)) return ERROR;
    if (time.kind === 'abstime') return ofDate ? truncate(ofDate(new Date(time.seconds * 1000))) : ERROR;
    const seconds = truncate(wholeSeconds(time));
    return place === undefined
      ? ERROR
      : [seconds / 86400n, (seconds / 3600n) % 24n, (seconds / 60n) % 60n, seconds % 60n][place];
  });
}

function splitTime(value: Value): Scope | typeof ERROR {
  const time = isNumber(value) ? absoluteTime(toInt32(value)) : value;
  if (!isTime(time)) return ERROR;
  if (time.kind === 'reltime') return splitDuration(time.seconds);
  const date = new Date((time.seconds + time.offset) * 1000);
  return adOf({
    Type: 'AbsoluteTime',
    Year: truncate(date.getUTCFullYear()),
    Month: truncate(date.getUTCMonth() + 1),
    Day: truncate(date.getUTCDate()),
    Hours: truncate(date.getUTCHours()),
    Minutes: truncate(date.getUTCMinutes()),
    Seconds: truncate(date.getUTCSeconds()),
    Offset: BigInt(time.offset),
  });
}

/** The sign goes on the first field that is not zero. */
function splitDuration(total: number): Scope {
  const fields = splitSeconds(toInt32(Math.abs(total)));
  fields[3] += Math.abs(total) % 1;
  const signed = fields.findIndex((size, place) => size > 0 || place === 3);
  if (total < 0) fields[signed] = -fields[signed]!;
  const [Days, Hours, Minutes] = fields.map(truncate);
  return adOf({ Type: 'RelativeTime', Days, Hours, Minutes, Seconds: fields[3] });
}

function formatTime(values: Value[], run: Evaluation): Value {
  const [time] = values.length > 0 ? values : [BigInt(run.now())];
  const format = values.length > 1 ? values[1] : '%c';
  const parts = isAd(time) ? time : splitTime(time);
  if (parts === ERROR || typeOf(time) === 'reltime' || typeof format !== 'string') return ERROR;
  const part = (key: string, missing = 0): number => {
    const expr = parts.ad.get(key);
    const value = expr && run.contained(() => run.follow(expr, parts));
    return typeof value === 'bigint' ? toInt32(value) : missing;
  };
  const date = { year: part('year', 1900), month: part('month', 1), day: part('day') };
  return formatClock({ ...date, hours: part('hours'), minutes: part('minutes'), seconds: part('seconds') }, format);
}

function interval([value]: Value[]): Value {
  const total = integerOf(value);
  if (total === undefined) return ERROR;
  const fields = splitSeconds(toInt32(total));
  const first = fields.findIndex((size, place) => size !== 0 || place === 3);
  const rest = fields.slice(first + 1).map((size) => twoDigits(Math.abs(size)));
  return first === 0 ? `${fields[0]}+${rest.join(':')}` : [fields[first], ...rest].join(':');
}

export const timeFunctions: Builtins = {
  time: eager(0, 0, (_, run) => BigInt(run.now())),
  currentTime: eager(0, 0, toAbsoluteTime),
  dayTime: eager(0, 0, (_, run) => relativeTime(run.now() % 86400)),
  timeZoneOffset: eager(0, 0, (_, run) => {
    run.context.onUnknown?.("it depends on the pool's time zone");
    return relativeTime(0);
  }),
  absTime: eager(0, 2, toAbsoluteTime),
  relTime: strict(1, 1, toRelativeTime),
  getYear: field((date) => date.getUTCFullYear()),
  getMonth: field((date) => date.getUTCMonth() + 1),
  getDayOfYear: field(dayOfYear),
  getDayOfMonth: field((date) => date.getUTCDate()),
  getDayOfWeek: field((date) => date.getUTCDay()),
  getDays: field(undefined, 0),
  getHours: field((date) => date.getUTCHours(), 1),
  getMinutes: field((date) => date.getUTCMinutes(), 2),
  getSeconds: field((date) => date.getUTCSeconds(), 3),
  splitTime: strict(1, 1, ([time]) => splitTime(time)),
  formatTime: eager(0, 2, formatTime),
  interval: eager(1, 1, interval),
};
