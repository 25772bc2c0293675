import type { SubmitDocument } from '../submit/document.ts';
import { commandValue, setCommands } from '../submit/edit.ts';
import { relative, resolve } from '../submit/paths.ts';
import type { Platform } from '../submit/world.ts';
import type { Edit } from '../text.ts';
import { followsFolder, respelled } from './files-location.ts';
import { inputsValue, readInputs } from './files.ts';
import { readProgramPlace } from './program.ts';

/** Edits that keep a job's program and inputs the same files when its submit file moves to another folder. */
export function moveJob(doc: SubmitDocument, from: string, to: string, platform: Platform): Edit[] {
  const move = (entry: string): string =>
    followsFolder(entry) ? respelled(entry, relative(to, resolve(from, entry, platform), platform) || '.') : entry;
  // Inputs start from the job's own folder where it has one; the program never does.
  const hasOwnFolder = Boolean(commandValue(doc, 'initialdir'));
  const values: Record<string, string | undefined> = {};
  for (const command of [
    hasOwnFolder ? 'initialdir' : 'input',
    ...(readProgramPlace(doc) === 'sent' ? ['executable'] : []),
  ]) {
    const value = commandValue(doc, command);
    if (value) values[command] = move(value);
  }
  if (!hasOwnFolder) values.transfer_input_files = inputsValue(doc, readInputs(doc).map(move));
  return setCommands(doc, values);
}
