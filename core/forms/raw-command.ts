// A command that no form can show, typed as it is written in the file.
import { refuseText } from '../amounts.ts';
import { problemWith } from '../classad/expression-text.ts';
import { parseArguments, parseEnvironment } from '../submit/arguments.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { edited, findQueue, setCommand, setQueue } from '../submit/edit.ts';
import type { Edit } from '../text.ts';

const takesExpression = /^(on_exit_\w+|periodic_\w+|allowed_\w+|retry_until|max_retries|\w+_exit_code)$/;

function problemIn(command: string, text: string): string | undefined {
  if (takesExpression.test(command)) return problemWith(text);
  const parsed =
    command === 'arguments' ? parseArguments(text) : command === 'environment' && parseEnvironment(text, 'linux');
  return parsed && !parsed.ok ? parsed.message : undefined;
}

/** Refuses what HTCondor could not parse. A list that is left open would swallow the rest of the file. */
export function writeRaw(doc: SubmitDocument, command: string, text: string): Edit[] {
  const isQueue = command === 'queue';
  const edits = isQueue ? setQueue(doc, text) : setCommand(doc, command, text);
  const problem = isQueue ? findQueue(edited(doc, edits))?.fault : problemIn(command, text.trim());
  return problem ? refuseText(problem) : edits;
}
