// Saves a job elsewhere with its cases' folders, which follow the submit file, and the files that its comments name.
import { writeFills } from '../../submit/decks/fills.ts';
import { parseDocument } from '../../submit/document.ts';
import { commandValue, edited, setCommands } from '../../submit/edit.ts';
import { markedValues, setMarkedValue } from '../../submit/marked-comments.ts';
import { relative, resolve } from '../../submit/paths.ts';
import type { World } from '../../submit/world.ts';
import { deckName, isFilledCopy, ownTemplates, readKept, withKeptComments } from '../decks/kept.ts';
import { followsFolder, readInputs, respelled } from '../files.ts';
import { moveJob, type Move } from '../move-job.ts';
import { readCaseFolders, readRuns } from '../runs.ts';
import { readSource, ROWS_SOURCE, sourceText } from '../sweep/refill.ts';
import { whyNoCaseFolders, withCaseFolders, withoutCaseFolders, withPaths } from './case-folders.ts';

/** As `moveJob`. A kept template's path stays, for the caller to copy it. */
export function moveStudy(text: string, world: World, folder: string): Move {
  const doc = parseDocument(text);
  const [folders, runs] = [readCaseFolders(doc), readRuns(doc)];
  const follows = folders && !folders.base && runs && !whyNoCaseFolders(withoutCaseFolders(doc));
  const flat = follows ? withoutCaseFolders(doc) : doc;
  const move = moveJob(flat.text, world, folder);
  // It was saved beside its files, or has none.
  if (move.text === flat.text) return { ...move, text };

  let next = parseDocument(move.text);
  // A job that had to stay in the old folder has its cases there.
  if (follows && move.startsInOldFolder) next = parseDocument(moveJob(text, world, folder).text);
  else if (follows) {
    const copies = [...readInputs(doc), commandValue(doc, 'input') ?? ''].filter((entry) => isFilledCopy(doc, entry));
    const moved = withCaseFolders(next, folders.namedBy, runs);
    next = withPaths(moved, (entry) => copies.find((copy) => copy === deckName(entry)) ?? entry);
    // Only what the job reads has moved.
    const unmoved = ['initialdir', 'should_transfer_files', 'output', 'error', 'log', 'transfer_output_remaps'];
    next = edited(next, setCommands(next, Object.fromEntries(unmoved.map((name) => [name, commandValue(doc, name)]))));
  }
  const { platform } = world;
  const from = (path: string): string =>
    followsFolder(path) ? respelled(path, relative(folder, resolve(world.folder, path, platform), platform)) : path;
  const decks = readKept(next).map((deck) => ({ ...deck, original: from(deck.original) }));
  const own = ownTemplates(next).map(from);
  next = decks.length > 0 ? withKeptComments(next, decks, own) : edited(next, writeFills(next, own));
  const source = readSource(markedValues(next, ROWS_SOURCE)[0]);
  if (source) next = edited(next, setMarkedValue(next, ROWS_SOURCE, sourceText(from(source.path), source.sheet)));
  return { ...move, text: next.text };
}
