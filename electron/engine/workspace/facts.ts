import { execFile } from 'node:child_process';
import { createReadStream, type Dirent } from 'node:fs';
import { lstat, readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { PerchError, toFailure } from '../../../core/errors.ts';
import { remembered } from '../../../core/remember.ts';
import { onWindowsLine, parseArguments } from '../../../core/submit/arguments.ts';
import { isBatchFile, isInside } from '../../../core/submit/paths.ts';
import { limits } from '../../../core/submit/refusal.ts';
import { noFacts, type Facts, type FileStat, type Need } from '../../../core/submit/world.ts';
import { folded } from '../../../core/text.ts';
import { scanFile } from './deck-scan.ts';
import { fileError } from './file-errors.ts';
import { readTextFile, type TextReader } from './text-file.ts';
import { platform } from './world.ts';

/** Finds how paths are spelled on disk, ignoring case as Windows does. Each folder is read once. */
class Spelling {
  readonly #folders = new Map<string, Promise<{ path: string; names: Map<string, string[]> }>>();

  /** A name stays as written unless exactly one entry of its folder matches it. */
  async of(path: string): Promise<string> {
    const parent = dirname(path);
    if (parent === path) return path;
    const folder = await remembered(this.#folders, parent, () => this.#read(parent));
    const name = basename(path);
    const matches = folder.names.get(folded(name));
    return join(folder.path, matches?.length === 1 ? matches[0]! : name);
  }

  async #read(folder: string): Promise<{ path: string; names: Map<string, string[]> }> {
    const path = await this.of(folder);
    return { path, names: Map.groupBy(await readdir(path).catch(() => []), folded) };
  }
}

const NEEDS_AT_ONCE = 32;
const HEAD_BYTES = 4096;

async function statOf(path: string): Promise<FileStat | null> {
  const own = await lstat(path).catch(() => null);
  const isLink = own?.isSymbolicLink();
  const found = isLink ? await stat(path).catch(() => null) : own;
  if (!found) return null;
  const file: FileStat = { kind: 'file', bytes: found.size, path, mode: found.mode & 0o777, isLink };
  if (found.isDirectory()) return { ...file, kind: 'folder', bytes: 0 };
  return found.isFile()
    ? file
    : { ...file, fault: `${path} is a pipe or a device, which can’t be sent. Move it away, or name a file.` };
}

async function headOf(path: string): Promise<string | null> {
  // Opening a pipe or a device could wait for ever.
  if (!(await stat(path)).isFile()) return null;
  return (await buffer(createReadStream(path, { end: HEAD_BYTES - 1 }))).toString('latin1');
}

const namesIn = (folder: string): Promise<string[] | null> => readdir(folder).catch(() => null);

/** Whether the link at `path` leads to a folder that the way to it has already passed through. */
async function leadsBack(path: string): Promise<boolean> {
  const target = await realpath(path);
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    if (isInside(target, await realpath(folder), platform)) return true;
    if (folder === dirname(folder)) return false;
  }
}

async function entryOf(folder: string, entry: Dirent): Promise<FileStat | null> {
  const path = join(folder, entry.name);
  const faulty = (fault: string): FileStat => ({ kind: 'file', bytes: 0, path, fault: `${path} ${fault}` });
  const found = await statOf(path);
  if (!found && entry.name.includes('\uFFFD'))
    return faulty('has a name that is not UTF-8, so it can’t be sent. Rename it.');
  if (!entry.isSymbolicLink()) return found;
  if (!found) return faulty('is a link that leads nowhere. Mend it or remove it.');
  const isCircle = found.kind === 'folder' && (await leadsBack(path).catch(() => false));
  return isCircle
    ? faulty('is a link to a folder that holds it, so sending it would never end. Remove the link.')
    : found;
}

/** HTCondor passes over sockets too. */
async function listingOf(folder: string): Promise<(FileStat & { name: string })[] | null> {
  const all = await readdir(folder, { withFileTypes: true }).catch(() => null);
  if (!all) return null;
  const entries = all.filter((entry) => !entry.isSocket()).sort((a, b) => (a.name < b.name ? -1 : 1));
  const stats = await pLimit(NEEDS_AT_ONCE).map(entries, (entry) => entryOf(folder, entry));
  return stats.flatMap((found, index) => (found ? [{ ...found, name: entries[index]!.name }] : []));
}

/** Windows hands a batch file to cmd.exe by itself, which Node refuses to let it do. */
function throughCmd(program: string, args: string[]): [file: string, args: string[]] {
  const line = [program.replaceAll('/', '\\'), ...args].map(onWindowsLine).join(' ');
  return [`${process.env.SystemRoot}\\System32\\cmd.exe`, ['/d', '/s', '/c', `"${line}"`]];
}

/** Runs it as condor_submit does: split like `arguments`, with no shell but for a batch file. */
async function outputOf({ name, folder }: Need): Promise<string> {
  const parsed = parseArguments(name);
  if (!parsed.ok) throw new PerchError('command-failed', parsed.message);
  const [program = '', ...args] = parsed.args;
  const options = {
    cwd: folder,
    maxBuffer: limits.fileBytes,
    timeout: limits.commandSeconds * 1000,
    windowsHide: true,
  };
  const isBatch = platform === 'win32' && isBatchFile(program);
  const [file, words] = isBatch ? throughCmd(program, args) : [program, args];
  const running = promisify(execFile)(file, words, { ...options, windowsVerbatimArguments: isBatch });
  running.child.stdin?.end();
  return (await running).stdout;
}

/** Looks up what the core lacked. A command is left unanswered unless the caller has the user's leave to run it. */
export async function findFacts(
  needs: Need[],
  { allowCommands = false, read = readTextFile }: { allowCommands?: boolean; read?: TextReader } = {},
): Promise<Facts> {
  const facts: Required<Facts> = { ...noFacts(), command: new Map(), problems: new Map() };
  const spelling = new Spelling();

  async function answer(need: Need): Promise<void> {
    const { kind, name } = need;
    const noteProblem = (error: unknown): null => {
      const { code, message } = toFailure(error);
      facts.problems.set(name, { code, message: message.trim() });
      return null;
    };
    if (kind === 'env') facts.env.set(name, Object.hasOwn(process.env, name) ? process.env[name]! : null);
    else if (kind === 'stat') facts.stat.set(name, await statOf(await spelling.of(name)));
    else if (kind === 'listing') facts.listing.set(name, await listingOf(await spelling.of(name)));
    else if (kind === 'names') facts.names.set(name, await namesIn(await spelling.of(name)));
    else if (kind === 'head') facts.head.set(name, await headOf(await spelling.of(name)).catch(() => null));
    else if (kind === 'deck') {
      const scanning = scanFile(await spelling.of(name)).catch((error: unknown) =>
        noteProblem(fileError(error, name, 'read')),
      );
      facts.deck.set(name, (await scanning)?.scan ?? null);
    } else if (kind === 'text') {
      facts.text.set(name, await read(await spelling.of(name)).then((file) => file.text, noteProblem));
    } else if (allowCommands) facts.command.set(name, await outputOf(need).catch(noteProblem));
  }

  await pLimit(NEEDS_AT_ONCE).map(needs, answer);
  return facts;
}
