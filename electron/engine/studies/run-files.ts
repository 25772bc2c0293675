// Pairs the files of two runs, and reads them for a comparison: each only as its run left it.
import { readFile } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import {
  LARGEST_COMPARED_BYTES,
  pairNames,
  type FileDifference,
  type FilePair,
} from '../../../core/study/provenance/two-runs.ts';
import { isNamed } from '../../../core/study/plan/results.ts';
import type { PlannedJob } from '../../../core/study/plan/plan.ts';
import { excerptsOf } from '../../../core/study/provenance/excerpts.ts';
import { sizeInWords } from '../../../core/words.ts';
import { isDeck, stateOf, type Delivered } from '../store/ledger.ts';
import { decode } from '../workspace/encodings.ts';
import { fileError } from '../workspace/file-errors.ts';
import { haveSameBytes } from './origins.ts';

const MOST_PAIRS = 500;
const STREAMS = { stdout: 'Standard output', stderr: 'Standard error' };

/** A deck that the job has changed is there twice, so its name is marked. No file's name starts with a slash. */
const DECK = '/deck/';

export type RunFiles = Map<string, Delivered>;

/** By their names in the job's folder, with its output under one name whatever its file is called. */
export function filesByName(plan: PlannedJob, files: Delivered[]): RunFiles {
  function nameOf(file: Delivered): string {
    const stream = (['stdout', 'stderr'] as const).find((each) => isNamed(plan[each], file.origin));
    if (stream) return `/${STREAMS[stream]}`;
    return (isDeck(file) ? DECK : '') + relative(plan.folder, file.home).replaceAll(sep, '/');
  }
  return new Map(files.map((file) => [nameOf(file), file]));
}

const shown = (name: string): string => name.replace(/^\/(?:deck\/)?/, '');

export function pairFiles(sides: { files: RunFiles; cells: string[] }[]): FilePair[] {
  const [first, second] = sides.map(({ files, cells }) => ({ names: [...files.keys()], cells }));
  const rank = ({ isDeck, label }: FilePair): number =>
    isDeck ? 0 : label === STREAMS.stdout ? 1 : label === STREAMS.stderr ? 3 : 2;
  return pairNames(first!, second!)
    .map((names) => ({
      names,
      label: [...new Set(names.flatMap((name) => (name ? shown(name) : [])))].join(' and '),
      isDeck: (names[0] ?? names[1]!).startsWith(DECK),
    }))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_PAIRS);
}

function whyUnreadable(file: Delivered | undefined, side: string): string | undefined {
  if (!file) return `${side} has no such file.`;
  if (file.fate === 'lost' || file.fate === 'unsaved') return `${side}’s file has not come back.`;
  const state = stateOf(file);
  if (state === 'intact') return undefined;
  return `${side}’s file has been ${state === 'edited' ? 'changed' : 'moved or deleted'} since that run, so it can’t be compared.`;
}

export async function differenceOf(files: (Delivered | undefined)[]): Promise<FileDifference> {
  const refusal = (): string => files.flatMap((file, side) => whyUnreadable(file, side ? 'B' : 'A') ?? []).join(' ');
  if (refusal()) return { words: refusal() };
  const difference = await compare(files as Delivered[]);
  // A rerun may have moved one aside meanwhile.
  return refusal() ? { words: refusal() } : difference;
}

async function compare(files: Delivered[]): Promise<FileDifference> {
  const paths = files.map(({ path }) => path!);
  const sizes = files.map(({ stamp }) => parseInt(stamp));
  if (sizes[0] === sizes[1] && (await haveSameBytes(paths[0]!, paths[1]!, sizes[0]!)))
    return { words: sizes[0] ? 'They are identical.' : 'Both are empty.' };
  if (Math.max(...sizes) > LARGEST_COMPARED_BYTES)
    return { words: `They differ. Perch shows how only for files of up to ${sizeInWords(LARGEST_COMPARED_BYTES)}.` };
  const read = async (path: string): Promise<string> => {
    const bytes = await readFile(path).catch((error: unknown) => Promise.reject(fileError(error, path, 'read')));
    return (await decode(bytes, 'utf-8')).replaceAll('\r\n', '\n');
  };
  const [a, b] = [await read(paths[0]!), await read(paths[1]!)];
  if (a.includes('\0') || b.includes('\0')) return { words: 'They differ, and are not text.' };
  return a === b
    ? { words: 'They differ only in line ends, encoding or letters that are not UTF-8.' }
    : excerptsOf(a, b);
}
