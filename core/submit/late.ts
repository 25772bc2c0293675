// What only condor_submit can fill in: the cluster number, what is calculated from it, and where the file lies.
import * as v from 'valibot';

export type LatePart =
  | { kind: 'cluster' }
  /** The submission's folder on the access point, with a final slash. */
  | { kind: 'root' }
  /** Such as `$INT(seed,%05d)`. An argument is text as written, or the parts of a macro's value. */
  | { kind: 'call'; call: string; args: (string | Part[])[] };

export type Part = string | LatePart;

/** Plain text, or text with late parts in it. */
export type LateText = string | Part[];

const part: v.GenericSchema<Part> = v.union([
  v.string(),
  v.object({ kind: v.picklist(['cluster', 'root']) }),
  v.object({ kind: v.literal('call'), call: v.string(), args: v.array(v.lazy(() => lateText)) }),
]);

export const lateText: v.GenericSchema<LateText> = v.union([v.string(), v.array(part)]);

/** Half a surrogate pair, which no text can hold. */
const FENCE = '\uD800';
const fenced = /\uD800([\da-f]+)\uD800/;

/**
 * Carries a late part through macro expansion and the handling of paths, which work on text. `partsIn` takes it out
 * again, so it is never stored or sent.
 */
export function embedded(late: LatePart): string {
  const digits = JSON.stringify(late).replace(/[^]/g, (unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  return FENCE + digits + FENCE;
}

export const hasLatePart = (text: string): boolean => text.includes(FENCE) && fenced.test(text);

export function partsIn(text: string): Part[] {
  const read = (digits: string): LatePart =>
    JSON.parse(digits.replace(/.{4}/g, (unit) => String.fromCharCode(parseInt(unit, 16))));
  return text
    .split(fenced)
    .map((piece, place) => (place % 2 ? read(piece) : piece))
    .filter(Boolean);
}

export const toLateText = (text: string): LateText => (hasLatePart(text) ? partsIn(text) : text);

/** For a message or a label. */
export const lateInWords = (text: string): string => text.replace(new RegExp(fenced, 'g'), '$$(Cluster)');

/** A call as the submit language writes it. `define` makes a macro with the value, and gives its name. */
export function writeCall({ call, args }: LatePart & { kind: 'call' }, define: (value: Part[]) => string): string {
  return `$${call}(${args.map((arg) => (typeof arg === 'string' ? arg : define(arg))).join(',')})`;
}
