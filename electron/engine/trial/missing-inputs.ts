import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { FolderEntry, MissingInput } from '../../../core/trial/result.ts';
import { pathForJobs } from '../../../core/forms/files.ts';
import { literal } from '../../../core/submit/literal.ts';
import { nameForEveryJob, wantedAmong, type Clues, type Neighbour } from '../../../core/trial/missing.ts';
import { spellingsOf, type TrialJob } from './chosen-job.ts';

/** A larger program is no script. */
const LARGEST_SCRIPT = 256 * 1024;

async function neighboursIn(folder: string): Promise<Neighbour[]> {
  return (await readdir(folder, { withFileTypes: true })).map((entry) => ({
    name: entry.name,
    kind: entry.isDirectory() ? 'folder' : 'file',
    path: join(folder, entry.name),
  }));
}

/** Files in the job's own folder, or beside the submit file, that the run names but was not given. */
export async function missingInputs(
  trial: TrialJob,
  made: readonly FolderEntry[],
  clues: Omit<Clues, 'instructions'>,
): Promise<MissingInput[]> {
  const { doc, world, planned, files, arrived, view } = trial;
  if (!view.entries) return [];
  const streams = [files.stdout?.path, files.stderr?.path, files.log?.path];
  const taken = new Set([world.fileName, ...[...arrived, ...made].map(({ path }) => path.split('/')[0])]);
  const unsent: Neighbour[] = [];
  for (const folder of new Set([planned.folder, world.folder])) {
    for (const neighbour of await neighboursIn(folder)) {
      if (!taken.has(neighbour.name) && !streams.includes(neighbour.path)) unsent.push(neighbour);
      taken.add(neighbour.name);
    }
  }
  const program = arrived.find(({ upload }) => upload?.program)?.upload;
  const script = program && program.bytes <= LARGEST_SCRIPT ? await readFile(program.from, 'utf8') : '';
  const instructions = [...view.command, ...Object.values(view.environment), script].join('\n');
  return wantedAmong(unsent, { ...clues, instructions }).map(({ name, path }) => {
    const isOwn = dirname(path) === planned.folder;
    const place = isOwn ? '' : pathForJobs(doc, world, path).slice(0, -literal(name).length);
    return { name, entry: place + nameForEveryJob(literal(name), spellingsOf(trial)) };
  });
}
