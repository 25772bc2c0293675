// Fixes that change a file which the job names, and not its text.
import type { FileFix } from '../../core/diagnostic.ts';
import { basename } from '../../core/submit/paths.ts';
import { analyst } from '../state/analyst.svelte.ts';
import { perch } from '../state/bridge.ts';
import { computer } from '../state/computer.ts';
import { notices } from '../state/notices.svelte.ts';
import { questions } from '../state/question.svelte.ts';
import { readText } from '../state/text-files.svelte.ts';
import type { JobDocument } from './job.svelte.ts';

/** Saves the user's script again as Linux needs it. A file that is not plain text is refused by the reading. */
async function convertScript(_: JobDocument, { path }: FileFix): Promise<void> {
  const file = await readText(path);
  if (!file) return;
  await perch.writeTextFile({ path, text: file.text.replaceAll('\r\n', '\n'), encoding: 'utf-8' });
  notices.show(`Saved ${basename(path, computer.platform)} as UTF-8 with Linux line ends.`);
  analyst.lookAtDiskAgain();
}

async function chooseEncoding(_: JobDocument, { path }: FileFix): Promise<void> {
  if (await readText(path)) analyst.lookAtDiskAgain();
}

async function readAsTable(job: JobDocument, { path }: FileFix): Promise<void> {
  // The first screen does without the readers of tables.
  await (await import('./rows.ts')).readListAsTable(job, path);
}

/** Shows what would change in the user's batch file, and changes it if they agree. */
async function keepExitCode(_: JobDocument, { path, line = 0 }: FileFix): Promise<void> {
  const [file, name] = [await readText(path), basename(path, computer.platform)];
  if (!file) return;
  const mend = (await import('../../core/checks/batch/exit-code.ts')).keepingExitCode(file.text, name, line);
  if (!mend) notices.show(`${name} has changed since it was checked, so it is left as it is.`);
  else if (await questions.ask({ title: `Change ${name}?`, text: `${mend.advice}.`, answers: ['Change it'] })) {
    await perch.writeTextFile({ ...file, text: mend.text });
    notices.show(`${name} now passes on the exit code.`);
  }
  analyst.lookAtDiskAgain();
}

async function takeOriginal(job: JobDocument, { kind, path }: FileFix): Promise<void> {
  await (await import('./templates.ts')).takeOriginal(job, path, kind === 'remake-template');
}

export const fileFixes: Record<FileFix['kind'], { label: string; run: typeof convertScript }> = {
  'convert-script': { label: 'Convert it for Linux', run: convertScript },
  'choose-encoding': { label: 'Choose its encoding…', run: chooseEncoding },
  'read-as-table': { label: 'Read it as a table', run: readAsTable },
  'keep-exit-code': { label: 'Keep the exit code…', run: keepExitCode },
  'take-original': { label: 'Take the new file', run: takeOriginal },
  'remake-template': { label: 'Make it again', run: takeOriginal },
};
