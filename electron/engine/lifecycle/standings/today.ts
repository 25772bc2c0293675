// Reads the cases that a submit file has today, with no connection and without running anything.
import * as v from 'valibot';
import { PerchError } from '../../../../core/errors.ts';
import { newVersionOf, readKept } from '../../../../core/forms/decks/kept.ts';
import { casesOf, type Cases, type Version } from '../../../../core/study/plan/cases.ts';
import { listSource } from '../../../../core/study/plan/plan.ts';
import { resolve } from '../../../../core/submit/paths.ts';
import { withFacts, type Facts, type Need, type Submitter } from '../../../../core/submit/world.ts';
import { findFacts } from '../../workspace/facts.ts';
import { isSettled, statOf, versionStamp } from '../../workspace/file-versions.ts';
import type { UserFiles } from '../../workspace/user-files.ts';
import { worldFor } from '../../workspace/world.ts';
import type { InputView } from '../sending/input-view.ts';

export interface Today {
  cases: Cases;
  /** As in `StudyStanding`. */
  problem?: string;
  /** Whether every file and folder that it was read from is as it was. */
  holds(): boolean;
}

interface Reading {
  file: string;
  unsaved: string | undefined;
  submitter: Submitter;
  files: UserFiles;
  inputs(): InputView;
  /** Of the newest submission. */
  sent(): Version | undefined;
}

function faultIn({ expansion }: Cases): string | undefined {
  const error = expansion.diagnostics.find(({ severity }) => severity === 'error');
  if (error) return `Line ${error.line}: ${error.message}`;
  const [first] = expansion.runsCommands;
  return first && `Line ${first.line} runs the command "${first.command}", which Perch does only when you submit.`;
}

/** The cases stand by the template, so they would pass for up to date after the user has edited the deck itself. */
async function changedOriginal(
  { doc, world }: Cases,
  find: (needs: Need[]) => Promise<Facts>,
): Promise<string | undefined> {
  for (const deck of readKept(doc)) {
    const name = resolve(world.folder, deck.original, world.platform);
    const facts = await find([{ kind: 'deck', name }]);
    if (newVersionOf(deck, facts.deck.get(name)?.digest))
      return `${deck.original} has changed, and these cases are still made from the old one. Edit the study, and choose “Take the new file”.`;
  }
  return undefined;
}

export async function readToday({ file, unsaved, submitter, files, inputs, sent }: Reading): Promise<Today> {
  const stamps = new Map<string, string>();
  function note(path: string): void {
    const stats = statOf(path);
    stamps.set(path, !stats || isSettled(stats) ? versionStamp(stats) : 'too new to tell');
  }
  const holds = (): boolean => stamps.entries().every(([path, stamp]) => versionStamp(statOf(path)) === stamp);
  async function find(needs: Need[]): Promise<Facts> {
    for (const { kind, name } of needs) if (kind !== 'env' && kind !== 'command') note(name);
    const facts = await findFacts(needs, files);
    // Where it is spelled otherwise on disk, its stamp says nothing.
    for (const [path, found] of [...facts.text, ...facts.listing]) if (found && !statOf(path)) stamps.set(path, '');
    return facts.listing.size ? inputs().filter(facts) : facts;
  }
  const read = ({ text, lists }: Version): Promise<Cases> =>
    withFacts({ ...worldFor(file, submitter), seed: 0, lists: new Map(lists) }, (known) => casesOf(text, known), find);

  let failure: PerchError;
  try {
    if (unsaved === undefined) note(file);
    const text = unsaved ?? (await files.read(file)).text;
    let cases = await read({ text, lists: [] });
    let problem: string | undefined;
    if (cases.expansion.runsCommands.length) {
      const printed = sent()?.lists.filter(([name]) => v.parse(listSource, name).kind === 'command') ?? [];
      if (printed.length) problem = 'Its rows come from a command, so these are the ones that were last submitted.';
      cases = await read({ text, lists: printed });
    }
    const fault = faultIn(cases);
    if (!fault) return { cases, problem: problem ?? (await changedOriginal(cases, find)), holds };
    failure = new PerchError(cases.expansion.runsCommands.length ? 'runs-commands' : 'has-errors', fault);
  } catch (error) {
    if (!(error instanceof PerchError)) throw error;
    failure = error;
  }
  const version = sent();
  if (!version) throw failure;
  return {
    cases: await read(version),
    problem: `${failure.message} These are the cases that were last submitted.`,
    holds,
  };
}
