// What each job asks for: memory, cores, disk and GPUs.
import { readSize, readWhole, refuseText, sizeIn, sizeText, sizeUnitOf, type SizeUnit } from '../../amounts.ts';
import { readExpression } from '../../classad/expression-text.ts';
import { references } from '../../classad/references.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue, setCommand } from '../../submit/edit.ts';
import { parseSize } from '../../submit/units.ts';
import type { Edit } from '../../text.ts';
import { FIRST_MEMORY, readFirstMemory } from '../failure/limits.ts';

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
  unit: SizeUnit | undefined;
  isExpression: boolean;
}

export const isSize = (resource: Resource): boolean => bareUnits[resource] !== undefined;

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
  return { text: amount!, unit: sizeUnitOf(letter) ?? bareUnit, isExpression: false };
}

/** Whether the text is meant as an expression. One that HTCondor could not work out is refused. */
function isFormula(doc: SubmitDocument, resource: Resource, text: string): boolean {
  if (/^(my\.\w+|\w+Usage|undefined)$/i.test(text) || commandValue(doc, `+${text}`)) return true;
  if (!/[$(*/+?]/.test(text)) return false;
  const source = readExpression(text.replace(/(?<=\$\(.*\))\s*[KMGT]B?$/i, ''));
  if ('problem' in source) refuseText(`Type an amount, or a whole expression. ${source.problem}`);
  // Beside a list that says GB, 2*8 would be 16 MB to HTCondor, and 1/2 nothing.
  const isSum = !source.macros.length && !references(source.root!).length;
  return !isSum || readRequest(doc, resource).isExpression;
}

/** A unit typed after the number beats `unit`. Macros and expressions are written as they are. */
export function setRequest(doc: SubmitDocument, resource: Resource, typed: string, unit: SizeUnit = 'GB'): Edit[] {
  const text = typed.trim();
  if (doubledAmount(doc, resource) !== undefined) {
    const megabytes = text && sizeIn(readSize(text, unit), 'MB');
    if (!megabytes) refuseText('Type an amount above 0. The rule for running out of memory starts from it.');
    return setCommand(doc, FIRST_MEMORY, String(megabytes));
  }
  if (!text || isFormula(doc, resource, text)) return setCommand(doc, resource, text || undefined);
  return setCommand(doc, resource, isSize(resource) ? sizeText(readSize(text, unit)) : String(readWhole(text)));
}
