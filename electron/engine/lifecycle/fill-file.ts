// The work of `perch fill`: the folders and decks of a file's jobs, for plain condor_submit.
import { renameSync, rmSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import type { Database } from 'better-sqlite3';
import { misspeltColumn } from '../../../core/checks/decks/columns.ts';
import { incompleteRow } from '../../../core/checks/decks/rows.ts';
import { csvRows } from '../../../core/checks/files/csv-rows.ts';
import { runChecks } from '../../../core/checks/run.ts';
import type { Diagnostic } from '../../../core/diagnostic.ts';
import { PerchError } from '../../../core/errors.ts';
import { Decks, type Deck } from '../../../core/submit/decks/decks.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { jobFiles } from '../../../core/submit/job-ad/job-files.ts';
import { expandSubmit, type ExpandedJob } from '../../../core/submit/jobs/expand.ts';
import { embedded } from '../../../core/submit/late.ts';
import { isInside } from '../../../core/submit/paths.ts';
import { withFacts, type Need, type World } from '../../../core/submit/world.ts';
import { DeckWriter, haveSameBytes } from '../decks/write.ts';
import { keyOf, Ledger, lookAt } from '../store/ledger.ts';
import { PIECE_BYTES } from '../workspace/deck-scan.ts';
import { findFacts } from '../workspace/facts.ts';
import { cannotFill } from '../workspace/file-errors.ts';
import { patiently } from '../workspace/in-use.ts';
import type { TextReader } from '../workspace/text-file.ts';
import { datedFolderOf, filledOverFolder, makeJobFolder, moveFile, setMode } from './results/aside.ts';
import { requireUnread, wayFor, type Newcomer } from './results/deck-way.ts';
import { refuseErrors } from './sending/prepare.ts';
import { HIDDEN_PREFIX } from './step/root.ts';

interface JobFolder {
  job: ExpandedJob;
  decks: Deck[];
}

export interface Filled {
  files: number;
  folders: number;
  /** The dated folders to which earlier decks and their results have moved. */
  setAside: string[];
}

function planFolders(
  text: string,
  world: World,
  force: boolean,
): { folders: Map<string, JobFolder>; count: number | null; diagnostics: Diagnostic[]; needs: Need[] } {
  const doc = parseDocument(text);
  const expansion = expandSubmit(doc, world, { cluster: embedded({ kind: 'cluster' }) });
  const decks = new Decks(doc, world);
  const folders = new Map<string, JobFolder>();
  for (let index = 0; index < expansion.known && !(index && decks.awaitsTemplate); index++) {
    const job = expansion.job(index);
    const filled = decks.of(job);
    if (!decks.makesFolder(job)) continue;
    const path = resolve(world.folder, job.value('initialdir')!.replaceAll('\\', '/'));
    const shared = folders.get(path)?.decks;
    if (shared) shared.push(...filled.filter(({ name }) => !shared.some((each) => each.name === name)));
    else folders.set(path, { job, decks: filled });
  }
  const subject = { doc, world, expansion, decks };
  const rules = force ? [] : [csvRows, incompleteRow, misspeltColumn];
  const diagnostics = runChecks<typeof subject>(rules, subject, [...expansion.diagnostics, ...decks.diagnostics]);
  return { folders, count: expansion.count, diagnostics, needs: [...expansion.needs, ...decks.needs] };
}

function newcomerFor(job: ExpandedJob, folder: string, world: World, replaced: string): Newcomer {
  const { executable, stdin, stdout, stderr, log, inputs, outputs = [] } = jobFiles(job, world);
  const written = [...[stdout, stderr, log].flatMap((file) => file?.written ?? []), ...outputs];
  const read = [executable, stdin, ...inputs].flatMap((file) => file?.path ?? []);
  // Where the whole folder is sent, only the ledger and the file's own names tell a result from an input.
  const isInput = (path: string): boolean =>
    read.some((each) => isInside(each, path, world.platform)) &&
    !written.some((name) => keyOf(basename(name)) === keyOf(basename(path)));
  return { folder, submission: null, replaced, written: () => written, isInput };
}

/** Nothing is written unless every job's decks can be filled. A deck appears whole, and one that is right already stays. */
export async function fillFile(
  text: string,
  world: World,
  { database, read, force = false }: { database: Database; read?: TextReader; force?: boolean },
): Promise<Filled> {
  const { folders, count, diagnostics } = await withFacts(
    world,
    (known) => planFolders(text, known, force),
    (needs) => findFacts(needs, { ...world, read }),
  );
  refuseErrors(diagnostics);
  if (count === null)
    throw new PerchError(
      'runs-commands',
      'This file gets its jobs from a command. If you trust it, add --allow-commands.',
    );
  const [ledger, writer] = [new Ledger(database), new DeckWriter()];
  const replaced = filledOverFolder(world.folder);
  const setAside = new Set<string>();

  async function replace(folder: string, job: ExpandedJob, fresh: { from: string; to: string }[]): Promise<void> {
    const changed = fresh.filter(({ from, to }) => !haveSameBytes(from, to)).map(({ to }) => to);
    const inTheWay = changed.filter((home) => lookAt(home) ?? ledger.at(home));
    for (const home of inTheWay) requireUnread(database, ledger, home, false);
    const clear = (): void =>
      ledger.move(
        () => wayFor(database, ledger, newcomerFor(job, folder, world, replaced), inTheWay, new Set()),
        (move) => {
          moveFile(move);
          setAside.add(datedFolderOf(move.to)!);
        },
      );
    if (inTheWay.length) await patiently(clear);
    for (const { from, to } of fresh) {
      if (!lookAt(to)) renameSync(from, to);
      else setMode(to, lookAt(from)!.mode & 0o777);
      rmSync(from, { force: true });
    }
  }

  let files = 0;
  for (const [folder, { job, decks }] of folders) {
    const fresh: { from: string; to: string }[] = [];
    try {
      const isNew = makeJobFolder(folder);
      for (const [place, deck] of decks.entries()) {
        const to = folder + sep + deck.name.replaceAll('/', sep);
        if (deck.name.includes('/')) makeJobFolder(dirname(to));
        // A small deck is written in one go, so that no part of one is ever seen.
        const isDirect = isNew && deck.templateBytes <= PIECE_BYTES;
        const from = isDirect ? to : `${folder}${sep}${HIDDEN_PREFIX}${process.pid}-${place}.part`;
        fresh.push({ from, to });
        await writer.write(deck, from);
      }
      const aside = fresh.filter(({ from, to }) => from !== to);
      if (aside.length) await replace(folder, job, aside);
    } catch (error) {
      for (const { from } of fresh) if (lookAt(from)) rmSync(from);
      throw cannotFill(fresh.at(-1)?.to ?? folder, error);
    }
    files += decks.length;
  }
  return { files, folders: folders.size, setAside: [...setAside] };
}
