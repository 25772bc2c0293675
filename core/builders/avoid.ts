// "Avoid the machine that just failed". LastRemoteHost names a slot, so the job has to record its machine itself.
import type { SubmitDocument } from '../submit/document.ts';
import { commandValue, setCommands } from '../submit/edit.ts';
import type { Edit } from '../text.ts';
import { durationInWords } from '../words.ts';
import { lapsingText, NOT_THE_LAST_MACHINE, type Lapsing } from './lapsing.ts';
import { inPlaceOf } from './requirements-edit.ts';
import { readRequirements } from './requirements.ts';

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
