// "Insist on the best machines": a rank can be overruled by the pool, and a requirement cannot.
import type { Expr } from '../classad/ast.ts';
import { machinesNamedIn } from '../classad/comparison.ts';
import { conjuncts } from '../classad/shape.ts';
import { isNumber } from '../classad/value.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { setCommand } from '../submit/edit.ts';
import { machineComparisonOf } from '../submit/literal.ts';
import type { Edit } from '../text.ts';
import { diskInWords, durationInWords, listInWords, memoryInWords, plural, someInWords } from '../words.ts';
import { lapsingText, type Lapsing } from './lapsing.ts';
import { inPlaceOf } from './requirements-edit.ts';
import { readRequirements } from './requirements.ts';

export const USUAL_INSIST_SECONDS = 600;

export function readInsist(doc: SubmitDocument): Lapsing | undefined {
  const read = readRequirements(doc);
  return 'problem' in read ? undefined : read.insist;
}

/** Undefined takes the clause out. Requirements that can't be read are left alone. */
export function setInsist(doc: SubmitDocument, insist: Pick<Lapsing, 'wish' | 'seconds'> | undefined): Edit[] {
  const read = readRequirements(doc);
  if ('problem' in read) return [];
  const clause = insist ? lapsingText('insist', insist.wish, insist.seconds) : '';
  return setCommand(doc, 'requirements', inPlaceOf(read, read.insist ? [read.insist.expr] : [], clause) || undefined);
}

const amounts = new Map<string, (least: number) => string>([
  ['memory', (megabytes) => `${memoryInWords(megabytes)} of memory`],
  ['disk', (kilobytes) => `${diskInWords(kilobytes)} of disk`],
  ['cpus', (cores) => plural(cores, 'core')],
  ['gpus', (cards) => plural(cards, 'GPU')],
  ['kflops', (kiloflops) => `${Number((kiloflops / 1e6).toPrecision(3))} GFLOPS`],
]);

function boundInWords(bound: Expr): string | undefined {
  const { attribute, operator, value } = machineComparisonOf(bound) ?? {};
  const isLeast = operator === '>=' && isNumber(value);
  return isLeast ? amounts.get(attribute!.name.replace(/^total(slot)?/, ''))?.(Number(value)) : undefined;
}

/** Completes "It waits for …". */
export function wishInWords({ wish, alternatives }: Lapsing): string {
  const names = alternatives.map((each) => machinesNamedIn(each, machineComparisonOf)?.[0]);
  if (names.every((name) => name !== undefined)) return someInWords(names, { joiner: 'or' });
  const bounds = conjuncts(alternatives[0]!).map(boundInWords);
  return alternatives.length === 1 && bounds.every((bound) => bound !== undefined)
    ? `a machine with at least ${listInWords(bounds)}`
    : `a machine that satisfies ${wish}`;
}

export function insistInWords(insist: Lapsing): string {
  return `It waits up to ${durationInWords(insist.seconds)} for ${wishInWords(insist)}, then takes any that fits.`;
}
