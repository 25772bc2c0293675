// What each job asks for: memory, cores, disk and GPUs.
import { PerchError } from '../errors.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { commandValue, setCommand } from '../submit/edit.ts';
import { parseSize } from '../submit/units.ts';
import type { Edit } from '../text.ts';
import { FIRST_MEMORY, megabytesIn, readFirstMemory } from './policy/limits.ts';

export const units = ['KB', 'MB', 'GB', 'TB'] as const;
export type Unit = (typeof units)[number];

const bareUnits = {
  request_memory: 'MB',
  request_disk: 'KB',
  request_cpus: undefined,
  request_gpus: undefined,
} as const;
export type Resource = keyof typeof bareUnits;

export interface Request {
  /** The number without its unit, or else the whole of an expression. Empty where nothing is asked. */
  text: string;
  unit: Unit | undefined;
  isExpression: boolean;
}

export const isSize = (resource: Resource): boolean => bareUnits[resource] !== undefined;

const unitOf = (letter: string | undefined): Unit | undefined =>
  units.find(([first]) => first === letter?.toUpperCase());

/** The rule that doubles the memory has taken request_memory over, and keeps the amount in another line. */
const doubledAmount = (doc: SubmitDocument, resource: Resource): string | undefined =>
  resource === 'request_memory' ? readFirstMemory(doc) : undefined;

export function readRequest(doc: SubmitDocument, resource: Resource): Request {
  const text = doubledAmount(doc, resource) ?? commandValue(doc, resource) ?? '';
  const bareUnit = bareUnits[resource];
  if (!bareUnit || parseSize(text, bareUnit) === undefined) {
    return { text, unit: undefined, isExpression: !/^\d*$/.test(text) };
  }
  const [, amount, letter] = /^([^a-z\s]*)\s*([a-z])?/i.exec(text)!;
  return { text: amount!, unit: unitOf(letter) ?? bareUnit, isExpression: false };
}

function sizeText(typed: string, unit: Unit): string {
  const [, whole, mark, fraction = '', letter] =
    /^(?=[\d.,])(\d{0,9})(?:([.,])(\d*))?\s*(?:([KMGT])(?:i?B?))?$/i.exec(typed) ?? [];
  if (whole === undefined) throw new PerchError('bad-request', 'Type an amount, such as 8 or 1.5.');
  if (mark === ',' && fraction.length === 3 && Number(whole) > 0) {
    throw new PerchError(
      'bad-request',
      `That comma could mean two things. Type ${whole}${fraction} or ${whole}.${fraction}.`,
    );
  }
  return `${Number(whole)}${fraction && `.${fraction}`} ${unitOf(letter) ?? unit}`;
}

function countText(typed: string): string {
  if (!/^\d{1,9}$/.test(typed)) throw new PerchError('bad-request', 'Type a whole number, such as 4.');
  // A leading zero is a parse error in a ClassAd.
  return String(Number(typed));
}

/** A unit typed after the number beats `unit`. Macros and expressions are written as they are. */
export function setRequest(doc: SubmitDocument, resource: Resource, typed: string, unit: Unit = 'GB'): Edit[] {
  const text = typed.trim();
  if (doubledAmount(doc, resource) !== undefined) {
    const megabytes = text && megabytesIn(sizeText(text, unit));
    if (megabytes) return setCommand(doc, FIRST_MEMORY, String(megabytes));
    throw new PerchError('bad-request', 'Type an amount above 0. The rule for running out of memory starts from it.');
  }
  if (!text) return setCommand(doc, resource, undefined);
  const isAmount = /^[\d.,]+\s*([KMGT]i?B?)?$/i.test(text);
  if (!isAmount && (/[$(*/+]/.test(text) || readRequest(doc, resource).isExpression))
    return setCommand(doc, resource, text);
  return setCommand(doc, resource, isSize(resource) ? sizeText(text, unit) : countText(text));
}
