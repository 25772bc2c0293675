// The files behind the names in a submit file, and how they count against what a run was made from.
import type { BigIntStats } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import * as v from 'valibot';
import type { Cases } from '../../../../core/study/plan/cases.ts';
import { listSource } from '../../../../core/study/plan/plan.ts';
import { findVariants } from '../../../../core/study/plan/variants.ts';
import { UNKNOWN, type Content } from '../../../../core/study/provenance/made-from.ts';
import { readFills } from '../../../../core/submit/decks/fills.ts';
import { dependsOnMachine } from '../../../../core/submit/job-ad/job-files.ts';
import { Lookup, noFacts, withFacts, type FileStat, type World } from '../../../../core/submit/world.ts';
import { keyOf, stateOf, type Delivered, type Ledger } from '../../store/ledger.ts';
import { findFacts } from '../../workspace/facts.ts';
import { statOf } from '../../workspace/file-versions.ts';
import { InputView } from '../sending/input-view.ts';
import { pendingDigest, type Digests } from './digests.ts';

export interface OnDisk {
  /** As in `Content`. */
  within: string;
  path: string;
}

export const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/** What Office, LibreOffice, Explorer and Finder leave in a folder that is only being looked at. */
export const litter = /^(?:~\$.*|\.~lock\..*#|thumbs\.db|desktop\.ini|\.ds_store)$/i;

/**
 * Tells the files that are no input for merely lying in a folder that is sent: the submit file and its lists, whose
 * rows count one by one, filled decks, and litter.
 */
export function bystanders({ doc, lists, world, cases }: Cases): (path: string) => boolean {
  const inFolder = (name: string): string => keyOf(resolve(world.folder, name.replaceAll('\\', '/')));
  const listed = lists
    .map(([name]) => v.parse(listSource, name))
    .flatMap((each) => (each.kind === 'file' ? each.path : []));
  const own = new Set([world.fileName, ...listed].map(inFolder));
  const decks = new Set(readFills(doc).map((name) => basename(inFolder(name))));
  let folders: Set<string> | undefined;
  return (path) => {
    const key = keyOf(path);
    if (own.has(key) || litter.test(basename(path))) return true;
    if (!decks.has(basename(key))) return false;
    folders ??= new Set(cases.flatMap(({ folder }) => (folder ? inFolder(folder) : [])));
    return foldersAbove(key).some((folder) => folders!.has(folder));
  };
}

/** By path from the submit file's folder, every file that is there now, found as sending would find it. */
export async function findSources(paths: Iterable<string>, world: World): Promise<Map<string, OnDisk[]>> {
  const found = new Map<string, OnDisk[]>();
  const others: string[] = [];
  for (const name of paths) {
    const path = resolve(world.folder, name);
    if (statOf(path)?.isFile()) found.set(name, [{ within: '', path }]);
    else others.push(name);
  }
  const view = new InputView();
  function walk(known: World): { needs: Lookup['needs'] } {
    const disk = new Lookup(known);
    const filesIn = ({ kind, path, fault }: FileStat, within: string): OnDisk[] => {
      if (kind === 'file') return fault ? [] : [{ within, path }];
      return (disk.listing(path) ?? []).flatMap((entry) => filesIn(entry, (within && `${within}/`) + entry.name));
    };
    for (const name of others) {
      const path = resolve(world.folder, name);
      const { variants = [] } = dependsOnMachine(name) ? findVariants(disk, path, world.platform) : {};
      const itself = !variants.length && disk.stat(path);
      found.set(name, itself ? filesIn(itself, '') : variants.flatMap((each) => filesIn(each.found, each.name)));
    }
    return disk;
  }
  await withFacts({ ...world, facts: noFacts() }, walk, async (needs) => view.filter(await findFacts(needs)));
  return found;
}

/** Stands for the digest of an input of an earlier release, which kept only its size and when it was sent. */
export const unwrittenSince = (planned: number, sent: number): string => `before ${planned} ${sent}`;

export async function hasContent(digests: Digests, path: string, [, bytes, recorded]: Content): Promise<boolean> {
  const digest = digests.resolved(recorded);
  const stats = statOf(path);
  if (!stats || digest === UNKNOWN || (bytes >= 0 && Number(stats.size) !== bytes)) return false;
  const [kind, planned, sent] = digest.split(' ');
  if (kind === 'stamp') {
    if (digest !== pendingDigest(stats)) return false;
    void digests.of(path, stats).then(() => digests.save());
    return true;
  }
  // A file that is copied over another keeps its own old time of writing.
  if (kind === 'before') return stats.mtimeMs <= Number(planned) && stats.ctimeMs <= Number(sent);
  return (await digests.of(path, stats)) === digest;
}

export interface Looking {
  file: string;
  ledger: Ledger;
  digests: Digests;
  isBystander(path: string): boolean;
}

/** Looks through what this run or later ones have written over a file, to the user's own. */
async function isAsSent(looking: Looking, path: string, sent: Content, submission: number): Promise<boolean> {
  const { ledger, digests, file } = looking;
  const isRewrite = (result: Delivered | undefined, newest: number): result is Delivered =>
    !!result &&
    result.submission >= submission &&
    result.submission < newest &&
    stateOf(result) === 'intact' &&
    ledger.isFrom(result.submission, file);
  for (let at: string | null = path, newest = Infinity; at !== null;) {
    const result = ledger.at(at);
    if (isRewrite(result, newest) && result.submission === submission && sent[2] !== UNKNOWN) return true;
    if (await hasContent(digests, at, sent)) return true;
    if (!isRewrite(result, newest)) return false;
    [at, newest] = [result.original, result.submission];
  }
  return false;
}

/** A result that has only been touched, or copied back, is still no input. */
function isResult({ ledger, file }: Looking, path: string, stats: BigIntStats): boolean {
  const result = ledger.at(path);
  return !!result && result.stamp.startsWith(`${stats.size} `) && ledger.isFrom(result.submission, file);
}

/** A source's files today, as they count against those that a submission sent. A file that differs may go unread. */
export async function contentsNow(
  looking: Looking,
  files: readonly OnDisk[],
  sent: readonly Content[],
  submission: number,
): Promise<Content[]> {
  const before = new Map(sent.map((content) => [content[0], content]));
  const contentOf = async ({ within, path }: OnDisk): Promise<Content | undefined> => {
    const was = before.get(within);
    if (was && (await isAsSent(looking, path, was, submission))) return was;
    const stats = statOf(path);
    if (!stats || (!was && within && (looking.isBystander(path) || isResult(looking, path, stats)))) return undefined;
    return [within, Number(stats.size), was ? 'other' : await looking.digests.of(path, stats)];
  };
  return (await Promise.all(files.map(contentOf))).filter((content) => content !== undefined);
}
