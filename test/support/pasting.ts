import { applyCommandLine, pastedMacros, pasteNotes } from '../../core/forms/paste/edits.ts';
import { surveyPasted } from '../../core/forms/paste/survey.ts';
import { parsePasted } from '../../core/forms/paste/paste.ts';
import { freeScriptName, scriptAsSaved, scriptFrom, useScript } from '../../core/forms/paste/script.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { withFacts } from '../../core/submit/world.ts';
import { resolve } from '../../core/submit/paths.ts';
import { applyEdits } from '../../core/text.ts';
import { findFacts } from '../../electron/engine/workspace/facts.ts';
import { diskOf, worldOf } from './world.ts';

/**
 * Pastes commands into a job and takes every suggestion. The disk is a real `folder`, or else `files` as `diskOf` takes
 * them. `system` is the job's, which the commands may overrule. A script is given, not saved.
 */
export async function paste(typed, { job = 'queue\n', platform = 'linux', system = 'linux', files = [], folder } = {}) {
  const world = { ...worldOf(platform), ...(folder && { folder }) };
  const doc = parseDocument(job);
  const { pasted, message } = parsePasted(typed, platform, pastedMacros(doc));
  if (!pasted) throw new Error(message);
  const survey = await withFacts(
    world,
    (known) => surveyPasted(pasted, known),
    folder ? findFacts : diskOf(world, files),
  );
  const inputs = survey.files.filter(({ isSuggested }) => isSuggested).map(({ path }) => path);
  const choices = { system: survey.system ?? system, place: survey.program.place, inputs };
  const result = { ...choices, notes: pasteNotes(pasted, survey, choices).map(({ text }) => text) };
  if (pasted.line)
    return { ...result, text: applyEdits(job, applyCommandLine(doc, pasted.line, survey, choices, world)) };

  const script = scriptFrom(pasted, survey, choices, doc);
  const inFolder = (name) => resolve(survey.folder, name, platform);
  const path = inFolder(freeScriptName(script, []));
  const edits = useScript(doc, { ...script, path, inputs: inputs.map(inFolder) }, world);
  return { ...result, text: applyEdits(job, edits), script: { path, ...scriptAsSaved(script) } };
}
