import { filesInResponse, namedFiles } from '../../../core/builders/command-line-files.ts';
import type { CommandLine } from '../../../core/builders/command-line.ts';
import { looksInstalled, type ProgramPlace } from '../../../core/builders/program.ts';
import { basename, resolve } from '../../../core/submit/paths.ts';
import type { FileStat } from '../../../core/submit/world.ts';
import { perch } from '../../state/bridge.ts';
import { computer } from '../../state/computer.ts';

/** What the disk says about a pasted command. */
export interface Survey {
  /** With the extension that Windows lets one leave out. */
  program: string;
  isProgramHere: boolean;
  place: ProgramPlace;
  files: { path: string; stat: FileStat | undefined }[];
}

const LARGEST_RESPONSE_FILE = 64 * 1024;
const looksLikeFile = (path: string): boolean => /\.[a-z]\w{0,7}$/i.test(path);

export async function surveyCommand(line: CommandLine, folder: string): Promise<Survey> {
  const absolute = (path: string): string => resolve(folder, path, computer.platform);
  async function look(paths: string[]): Promise<Survey['files']> {
    const { stat } = await perch.findFacts(paths.map((path) => ({ kind: 'stat', name: absolute(path) })));
    return paths.map((path) => ({ path, stat: stat.get(absolute(path)) ?? undefined }));
  }

  const extensions = line.shell === 'cmd' ? ['', '.exe', '.bat', '.cmd'] : [''];
  const spellings = await look(extensions.map((extension) => line.program + extension));
  const program = spellings.find(({ stat }) => stat?.kind === 'file')?.path;

  const named = namedFiles(line.args);
  const files = await look(named.map(({ path }) => path));
  for (const [index, { path, isResponseFile }] of named.entries()) {
    const { stat } = files[index]!;
    if (!isResponseFile || stat?.kind !== 'file' || stat.bytes > LARGEST_RESPONSE_FILE) continue;
    const { text } = await perch.findFacts([{ kind: 'text', name: absolute(path) }]);
    // Perch doesn't rewrite a response file, so only a bare name in it will still be right at the job.
    const inside = filesInResponse(text.get(absolute(path)) ?? '', line)
      .map((file) => file.path)
      .filter((name) => name === basename(name, 'win32') && !files.some((file) => file.path === name));
    files.push(...(await look(inside)).filter((file) => file.stat));
  }

  const isOnPath = !program && /^[^\\/.]+$/.test(line.program);
  return {
    program: program ?? line.program,
    isProgramHere: program !== undefined,
    place: looksInstalled(line.program) || isOnPath ? 'installed' : 'sent',
    files: files.filter(({ path, stat }) => stat || looksLikeFile(path)),
  };
}
