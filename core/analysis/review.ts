import { readFailureRules, readNotification, unreadCommands } from '../forms/failure/failure.ts';
import { ruleInWords } from '../forms/failure/words.ts';
import { isFilledCopy } from '../forms/decks/kept.ts';
import { fieldText } from '../forms/field-text.ts';
import { isWholeFolder, readInputs, readResults, readTransfer } from '../forms/files.ts';
import { readArguments, readEnvironment, readLaunched } from '../forms/program/arguments.ts';
import { isBareName } from '../forms/program/launcher.ts';
import { isPerPlatform, readImage, readProgram, readProgramPlace } from '../forms/program/program.ts';
import { hasOwnFolders, readCaseFolders, readRuns } from '../forms/runs.ts';
import { shownInput } from '../forms/runs/case-folders.ts';
import { commandKey } from '../submit/commands.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { commandValue, findQueue } from '../submit/edit.ts';
import { isAsWritten } from '../submit/overrides.ts';
import { describeLimit, readLimits } from '../study/success/limits.ts';
import { describeSuccess, readSuccess } from '../study/success/rules.ts';
import { fewInWords, listInWords, plural } from '../words.ts';

const some = (items: readonly string[]): string => fewInWords(items, 5);

/** Arguments as one would type them at a prompt. For the eye only. */
export function commandInWords(words: readonly string[]): string {
  return words.map((word) => (/^[^\s"]+$/.test(word) ? word : `"${word.replaceAll('"', '\\"')}"`)).join(' ');
}

/** For a command that a row's column, a +Attribute or an included file may set. Undefined where its own line holds. */
function setElsewhere(doc: SubmitDocument, command: string, subject: string): string | undefined {
  const isColumn = findQueue(doc)?.variables.some((name) => commandKey(name) === command);
  if (isColumn) return `Each row gives ${subject}.`;
  return isAsWritten(doc, command) ? undefined : `Another line or file may set ${subject}.`;
}

export function describeProgram(doc: SubmitDocument): string[] {
  const program = readProgram(doc);
  const image = readImage(doc);
  const otherProgram = setElsewhere(doc, 'executable', 'the program');
  if (!program && otherProgram) return [otherProgram];
  if (!program)
    return [image ? `Runs what the container image ${image} starts by itself.` : 'No program is chosen yet.'];
  const place = readProgramPlace(doc);
  const there = image
    ? 'in the image'
    : readLaunched(doc) && isBareName(program)
      ? 'looked for on each machine’s PATH'
      : 'already on the machines';
  const where = place ? `, which is ${place === 'sent' ? 'sent along' : there}` : '';
  const sentences = [`Runs ${program}${where}.`];
  if (image) sentences.push(`It runs inside the container image ${image}.`);
  if (isPerPlatform(program)) sentences.push('Each machine takes the version for its own platform.');
  const rows = readArguments(doc);
  const args = rows ? commandInWords(rows.map(({ text }) => text)) : commandValue(doc, 'arguments');
  if (args) sentences.push(`Its arguments are ${args}.`);
  sentences.push(
    ...[otherProgram, setElsewhere(doc, 'arguments', 'the arguments')].filter((each) => each !== undefined),
  );
  const names = readEnvironment(doc, 'linux')?.map(({ name }) => name) ?? [];
  if (names.length > 0) sentences.push(`Sets ${some(names)} in its environment.`);
  return sentences;
}

const inputInWords = (doc: SubmitDocument, entry: string): string =>
  isFilledCopy(doc, entry) ? `its own filled ${entry}` : shownInput(doc, entry);

function describeTransfers(doc: SubmitDocument): string[] {
  if (!readTransfer(doc))
    return [`Whether files are copied is given by ${commandValue(doc, 'should_transfer_files')}.`];
  if (readTransfer(doc) === 'NO') return ['Nothing is copied: the job works on a shared disk.'];
  const inputs = readInputs(doc).map((entry) =>
    isWholeFolder(entry) ? "everything in the job's folder" : inputInWords(doc, entry),
  );
  const { kind, files } = readResults(doc);
  const results = {
    everything: 'everything new, subfolders included',
    top: 'new files, but no subfolders',
    listed: files.length > 0 ? `only ${some(files)}` : 'no files',
  };
  return [
    setElsewhere(doc, 'transfer_input_files', 'the input files') ??
      `Sends ${inputs.length > 0 ? some(inputs) : 'no input files'}.`,
    setElsewhere(doc, 'transfer_output_files', 'what comes back') ?? `Brings back ${results[kind]}.`,
  ];
}

export function describeFiles(doc: SubmitDocument): string[] {
  const [input, output, error] = ['input', 'output', 'error'].map((command) => fieldText(commandValue(doc, command)));
  const printed = output ? `What it prints goes to ${output}` : 'What it prints is not kept';
  const errors = error ? `its errors go to ${error === output ? 'the same file' : error}` : 'its errors are not kept';
  return [
    ...describeTransfers(doc),
    ...(input ? [`Reads ${inputInWords(doc, input)} as if it were typed.`] : []),
    setElsewhere(doc, 'output', 'where printed text goes') ??
      setElsewhere(doc, 'error', 'where errors go') ??
      `${printed}, and ${errors}.`,
  ];
}

/** `jobs` is what the whole file expands to, where that is known. */
export function describeRuns(doc: SubmitDocument, jobs: number | null): string[] {
  const runs = readRuns(doc);
  if (!runs || doc.statements.filter(({ kind }) => kind === 'queue').length > 1) {
    return [jobs === null ? 'The number of jobs is not known yet.' : `Makes ${plural(jobs, 'job')}.`];
  }
  const count = Number(runs.count || 1);
  const times = count === 1 ? 'once' : plural(count, 'time');
  const own = hasOwnFolders(runs) ? ["Each job's results return to its own folder."] : [];
  const returns = readCaseFolders(doc) ? [`Each case's results return to ${commandValue(doc, 'initialdir')}.`] : own;
  if (runs.mode === 'count') return [`Runs ${times}.`, ...returns];
  if (runs.mode === 'numbered') return [`Runs ${times}, each in its folder ${runs.pattern}.`, ...returns];
  if (runs.mode === 'table') {
    const rows = runs.table ? `${plural(runs.table.rows.length, 'row')}` : `the rows of ${runs.file}`;
    return [`Runs ${times} for each of ${rows}${runs.table ? `, with ${some(runs.table.columns)}` : ''}.`, ...returns];
  }
  const [items, noun] = runs.mode === 'names' ? [runs.names, 'name'] : [runs.folders, 'folder'];
  if (items.length === 0) return [`No ${noun}s are listed yet, so nothing runs.`];
  return [
    `Runs ${times} for ${items.length > 1 ? 'each of ' : ''}${plural(items.length, noun)}: ${some(items)}.`,
    ...returns,
  ];
}

export function describeFailure(doc: SubmitDocument): string[] {
  const rules = readFailureRules(doc);
  const forced = doc.statements.flatMap((each) =>
    each.kind === 'command' && /^my\.(?:periodic|onexit)/.test(each.key) ? [each.name] : [],
  );
  const unread = [...unreadCommands(doc), ...forced];
  const otherRules = ['max_retries', 'on_exit_remove']
    .map((command) => setElsewhere(doc, command, 'what a failed job does'))
    .find(Boolean);
  const sentences = otherRules ? [otherRules] : rules.map((rule) => ruleInWords(rule, rules));
  sentences.push(...describeSuccess(readSuccess(doc)), ...readLimits(doc).map(describeLimit));
  if (unread.length > 0) sentences.push(`The file has rules of its own: ${listInWords(unread)}.`);

  const notification = readNotification(doc);
  const reader = commandValue(doc, 'notify_user') || 'you';
  const otherMail = setElsewhere(doc, 'notification', 'when e-mail is sent');
  if (otherMail) sentences.push(otherMail);
  else if (notification === 'Never') sentences.push('No e-mail is sent.');
  else if (notification) {
    const when = { Error: 'a job fails', Complete: 'a job ends', Always: 'a job ends or is interrupted' };
    sentences.push(`E-mails ${reader} when ${when[notification]}.`);
  }
  return sentences;
}

/** Forms and sentences read the lines as written, which is not all there is to some files. */
export function reviewCaveat(doc: SubmitDocument): string | undefined {
  const kinds = doc.statements.map(({ kind }) => kind);
  const features = [
    ...(kinds.includes('if') ? ['conditions'] : []),
    ...(kinds.includes('include') ? ['included files'] : []),
    ...(kinds.indexOf('queue') !== kinds.lastIndexOf('queue') ? ['several queue statements'] : []),
  ];
  if (features.length === 0) return undefined;
  return `This file has ${listInWords(features)}, which these sentences do not follow. Read the text as well.`;
}
