// New, Open, Save and Copy for the Pool rules screen. None loses a change without asking, and none reaches a pool.
import { isCodePage } from '../../core/code-pages.ts';
import { join } from '../../core/submit/paths.ts';
import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { offerToSave, saveDespiteChange } from './file-questions.ts';
import { fieldsAreWritten } from './marked-fields.ts';
import { notices } from './notices.svelte.ts';
import { readText } from './read-text.ts';
import { blankRules, siteRules, type RulesOrigin } from './site-rules.svelte.ts';

// The main file, condor_config, has no extension.
const filters = [{ name: 'All files', extensions: ['*'] }];

async function mayLeaveRules(): Promise<boolean> {
  const subject = siteRules.path ? `the changes to ${siteRules.name}` : 'these rules';
  return !siteRules.isChanged || offerToSave(subject, saveRules);
}

export async function startRules(origin: RulesOrigin = blankRules): Promise<void> {
  if (await mayLeaveRules()) siteRules.start(origin);
}

export async function openRules(path?: string): Promise<void> {
  const title = 'Open a configuration file';
  path ??= (await perch.choosePaths({ title, kind: 'file', start: siteRules.path, filters }))[0];
  if (!path) return;
  // A file that can't be read is refused before any question. Answering Save may then change this very file.
  if (!(await readText(path)) || !(await mayLeaveRules())) return;
  const { text, encoding } = await perch.readTextFile(path);
  siteRules.start({ path, text, codePage: isCodePage(encoding) ? encoding : undefined });
}

async function write(path: string): Promise<void> {
  const { text } = siteRules;
  const { codePage } = siteRules.origin;
  // HTCondor can't read UTF-16, or past a byte order mark.
  await perch.writeTextFile({ path, text, encoding: codePage ?? 'utf-8' });
  siteRules.origin = { path, text, codePage };
  siteRules.noteHandedOut();
}

export async function saveRulesAs(): Promise<boolean> {
  if (!fieldsAreWritten('rules', 'saved')) return false;
  const start = siteRules.path ?? join(computer.documents, siteRules.fileName, computer.platform);
  const path = await perch.chooseSavePath({ title: 'Save the rules', start, filters });
  if (path) await write(path);
  return Boolean(path);
}

export async function saveRules(): Promise<boolean> {
  if (!fieldsAreWritten('rules', 'saved')) return false;
  const { path, text } = siteRules.origin;
  if (!path) return saveRulesAs();
  const onDisk = await perch.readTextFile(path).catch(() => undefined);
  const saveOver = (): Promise<boolean> => write(path).then(() => true);
  const wasChanged = onDisk !== undefined && onDisk.text !== text;
  return wasChanged ? saveDespiteChange(siteRules.name, { saveOver, saveAs: saveRulesAs }) : saveOver();
}

export async function copyRules(): Promise<void> {
  if (!fieldsAreWritten('rules', 'copied')) return;
  await perch.copyText(siteRules.text);
  siteRules.noteHandedOut();
  notices.show('Copied the rules.');
}
