// The two requirements that lapse.
import type { Expr } from '../../classad/ast.ts';
import { machinesNamedIn } from '../../classad/comparison.ts';
import { conjuncts } from '../../classad/shape.ts';
import { isNumber } from '../../classad/value.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue, setCommand, setCommands } from '../../submit/edit.ts';
import { machineComparisonOf } from '../../submit/literal.ts';
import type { Edit } from '../../text.ts';
import { diskInWords, durationInWords, listInWords, memoryInWords, plural, someInWords } from '../../words.ts';
import { lapsingText, NOT_THE_LAST_MACHINE, type Lapsing } from './lapsing.ts';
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

// "Avoid the machine that just failed". LastRemoteHost names a slot, so the job has to record its machine itself.

export const USUAL_AVOID_SECONDS = 300;

const recorded = (doc: SubmitDocument): string[] =>
  commandValue(doc, 'job_machine_attrs')?.match(/(?:\$\(.*?\)|[^\s,])+/g) ?? [];
const isMachine = (name: string): boolean => name.toLowerCase() === 'machine';

/** For how many seconds a retry keeps off its last machine. Undefined unless both halves are in the file. */
export function readAvoid(doc: SubmitDocument): number | undefined {
  const read = readRequirements(doc);
  return 'problem' in read || !recorded(doc).some(isMachine) ? undefined : read.avoid?.seconds;
}

/** Undefined turns it off. It always lapses, or a job with one machine would wait for ever. */
export function setAvoid(doc: SubmitDocument, seconds: number | undefined): Edit[] {
  const read = readRequirements(doc);
  if ('problem' in read || (seconds === undefined && !read.avoid)) return [];
  const clause = seconds === undefined ? '' : lapsingText('avoid', NOT_THE_LAST_MACHINE, seconds);
  const requirements = inPlaceOf(read, read.avoid ? [read.avoid.expr] : [], clause);
  const others = [requirements, commandValue(doc, 'rank')].join();
  const isWanted = /MachineAttrMachine\d/i.test(others);
  const names = recorded(doc);
  const changed = isWanted ? [...names, 'Machine'] : names.filter((name) => !isMachine(name));
  return setCommands(doc, {
    requirements: requirements || undefined,
    ...(isWanted !== names.some(isMachine) && { job_machine_attrs: changed.join(', ') || undefined }),
  });
}

/** Where only one machine fits, avoiding it would only delay the retry. Undefined is a pool that is not known. */
export function isAvoidingUseful(machinesThatFit: number | undefined): boolean {
  return machinesThatFit !== 1;
}

export function avoidInWords({ seconds }: Pick<Lapsing, 'seconds'>): string {
  return `A retry keeps off the machine that it last ran on, for up to ${durationInWords(seconds)}.`;
}
