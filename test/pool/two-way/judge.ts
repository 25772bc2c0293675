import { differences } from './compare.ts';
import { losesResults } from './random-jobs.ts';

const isHeld = ({ refused, held }) => Boolean(refused) || Object.keys(held).length > 0;
const isLoud = ({ severity }) => severity !== 'info';

/** For each warning that a random job may earn, what plain HTCondor must then have done. An error needs a hold. */
const evidence = {
  'shared-output': (job, plain) => losesResults(job, plain),
  'new-folder': (_job, plain) => isHeld(plain),
  'listed-stream': (_job, plain) => isHeld(plain),
  'program-per-queue': (job) => job.files['job.sub'].text.includes('executable = bin/two.sh'),
  'unused-column': (job) => /^queue v /m.test(job.files['job.sub'].text) && !job.files['job.sub'].text.includes('$(v)'),
  // The place that the remap names has stayed empty.
  'unused-remap': (job, { tree }) =>
    ['moved', 'kept', 'picked', 'screen', 'secret', 'inner'].some(
      (word) => job.files['job.sub'].text.includes(word) && !Object.keys(tree).some((name) => name.includes(word)),
    ) || / = old\/?[;"]/.test(job.files['job.sub'].text),
};

/** What is amiss with the diagnostics of a random job, given what plain HTCondor did with it. */
export function faultsOfCheck(job, said, plain) {
  const loud = said.filter(isLoud);
  const isBorneOut = ({ rule, severity }) => isHeld(plain) || (severity === 'warning' && evidence[rule]?.(job, plain));
  const warnsOfHold = loud.some(
    ({ rule, severity }) => severity === 'error' || ['new-folder', 'listed-stream'].includes(rule),
  );
  const warnsOfLoss = loud.some(({ rule }) => rule === 'shared-output');
  return [
    ...loud.filter((each) => !isBorneOut(each)).map(({ rule, message }) => `needless ${rule}: ${message}`),
    ...(isHeld(plain) && !warnsOfHold ? ['no check says that it is held'] : []),
    ...(!isHeld(plain) && losesResults(job, plain) && !warnsOfLoss ? ['no check says that a result is lost'] : []),
  ];
}

/** The differences of a random job that none of its diagnostics explains. */
export function unexplained(job, said, plain, perch) {
  const says = (rule, severity?) =>
    said.some((each) => each.rule === rule && (!severity || each.severity === severity));
  const found = differences(job, plain, perch);
  if (said.some(({ severity }) => severity === 'error')) return perch.refused?.startsWith('has-errors') ? [] : found;
  // Perch makes the folder, so that its job goes on where the other is held.
  if (says('new-folder', 'warning') && isHeld(plain) && !isHeld(perch)) return [];
  const clashes = said.filter(({ rule, severity }) => rule === 'shared-output' && severity === 'warning');
  // What one job returns twice is lost before Perch sees it.
  const acrossJobs = clashes.filter(({ message }) => message.includes('Perch keeps'));
  const keepsAll = acrossJobs.length > 0 && !perch.refused;
  if (keepsAll && acrossJobs.length === clashes.length && !isHeld(perch) && losesResults(job, perch))
    return ['Perch has lost a result'];
  const isLogged = (line) => says('new-folder', 'info') && /^(?:extra|bytes|mode): (?:\S+\.log|\S*\/) /.test(line);
  const isOfClash = (line) =>
    keepsAll && /^(?:missing|bytes): .*"[ab][\w.]+:|^(?:extra|missing): (?:job\/Results |\S+\/ $)/.test(line);
  return found.filter((line) => !isLogged(line) && !isOfClash(line));
}

/** Where a written case has not gone as its notes say. */
export function faultsOfNotes({ says, differs, holds }, said, plain, found) {
  const names = said.map(({ severity, rule }) => `${severity} ${rule}`);
  const isRefused = (line) =>
    line.startsWith('only Perch refused: has-errors') && names.some((name) => name.startsWith('error'));
  const isHeldUnsaid = isHeld(plain) && !said.some(isLoud) && !holds.length;
  return [
    ...says.filter((name) => !names.includes(name)).map((name) => `does not say ${name}`),
    ...said
      .filter((each, at) => isLoud(each) && !says.includes(names[at]))
      .map(({ rule, message }) => `says ${rule}: ${message}`),
    ...(isHeldUnsaid ? ['no check says that it is held'] : []),
    ...(names.some((name) => name.startsWith('error')) && !isHeld(plain) && !differs.length
      ? ['an error, but plain HTCondor runs it']
      : []),
    ...(differs.length && !says.length ? ['no diagnostic explains its differences'] : []),
    ...differs
      .filter((start) => !found.some((line) => line.startsWith(start)))
      .map((start) => `does not differ in ${start}`),
    ...found.filter((line) => !isRefused(line) && !differs.some((start) => line.startsWith(start))),
  ];
}
