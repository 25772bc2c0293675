import { parseDocument, type SubmitDocument } from '../submit/document.ts';
import { applyEdits, editBetween, type Edit } from '../text.ts';
import type { System } from './program-launcher.ts';
import { setSystems } from './requirements-edit.ts';
import { readRequirements } from './requirements.ts';

/** `edits`, and those that then keep the job to machines of one system. Ticked versions of it stay ticked. */
export function keptTo(system: System, doc: SubmitDocument, edits: readonly Edit[] = []): Edit[] {
  const edited = parseDocument(applyEdits(doc.text, edits));
  const read = readRequirements(edited);
  const family = system === 'windows' ? 'WIN' : 'LINUX';
  const ticked = 'problem' in read ? [] : read.systems.filter((choice) => choice.system.startsWith(family));
  const choices = ticked.length > 0 ? ticked : [{ system: system.toUpperCase(), archs: ['X86_64'] }];
  const text = applyEdits(edited.text, setSystems(edited, choices));
  return text === doc.text ? [] : [editBetween(doc.text, text)];
}
