// New, Open, Save and Copy for the Pool rules screen. None loses a change without asking, and none reaches a pool.
import type { TextFile } from '../../core/api/workspace.ts';
import { isCodePage } from '../../core/code-pages.ts';
import { toFailure } from '../../core/errors.ts';
import { join } from '../../core/submit/paths.ts';
import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { offerToSave, saveDespiteChange } from './file-questions.ts';
import { fieldsAreWritten } from './marked-fields.ts';
import { notices } from './notices.svelte.ts';
import { readText } from './read-text.ts';
import { blankRules, siteRules, type RulesOrigin } from './site-rules.svelte.ts';
import { writeText } from './write-text.ts';

// The main file, condor_config, has no extension.
const filters = [{ name: 'All files', extensions: ['*'] }];

function originOf({ path, text, encoding }: TextFile): RulesOrigin {
  return { path, text, codePage: isCodePage(encoding) ? encoding : undefined };
}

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
  siteRules.start(originOf(await perch.readTextFile(path)));
}

async function write(path: string): Promise<boolean> {
  const { text, origin } = siteRules;
  // HTCondor can't read UTF-16, or past a byte order mark.
  const file = await writeText({ path, text, encoding: origin.codePage ?? 'utf-8' });
  if (!file) return false;
  siteRules.origin = originOf(file);
  siteRules.noteHandedOut();
  return true;
}

export async function saveRulesAs(): Promise<boolean> {
  if (!fieldsAreWritten('rules', 'saved')) return false;
  const start = siteRules.path ?? join(computer.documents, siteRules.fileName, computer.platform);
  const path = await perch.chooseSavePath({ title: 'Save the rules', start, filters });
  return path ? write(path) : false;
}

export async function saveRules(): Promise<boolean> {
  if (!fieldsAreWritten('rules', 'saved')) return false;
  const { path, text } = siteRules.origin;
  if (!path) return saveRulesAs();
  const onDisk = await perch.readTextFile(path).catch(toFailure);
  const saveOver = (): Promise<boolean> => write(path);
  // A file that can no longer be read was changed too.
  const wasChanged = 'code' in onDisk ? onDisk.code !== 'file-missing' : onDisk.text !== text;
  return wasChanged ? saveDespiteChange(siteRules.name, { saveOver, saveAs: saveRulesAs }) : saveOver();
}

export async function copyRules(): Promise<void> {
  if (!fieldsAreWritten('rules', 'copied')) return;
  await perch.copyText(siteRules.text);
  siteRules.noteHandedOut();
  notices.show('Copied the rules.');
}
