// Where in a job's folder each filled copy goes, and whether the job sends it.
import type { Fix } from '../../diagnostic.ts';
import { folded, sameName } from '../../text.ts';
import type { SubmitDocument } from '../document.ts';
import { commandValue, setCommand } from '../edit.ts';
import { dependsOnMachine, jobFiles, type InputFile, type JobFile } from '../job-ad/job-files.ts';
import { splitList, universeOf, unquoted } from '../job-ad/values.ts';
import type { ExpandedJob } from '../jobs/expand.ts';
import { literal } from '../literal.ts';
import { basename, isAbsolute, isInside, relative, resolve } from '../paths.ts';
import type { World } from '../world.ts';

const LIST = 'transfer_input_files';

export interface Copy {
  /** As the comment names it. */
  written: string;
  /** Absolute. */
  template: string;
  /** From the job's folder, with forward slashes. */
  name: string;
  isSent: boolean;
  /** What sends the template itself, in the copy's stead. */
  rival?: JobFile;
}

export interface Layout {
  copies: Copy[];
  /** The job works in its folder, and is sent nothing. */
  isInPlace: boolean;
  /** It names an input that lies in its own folder. */
  readsFolder: boolean;
  /** Those are all filled copies, or folders that hold one. */
  readsOnlyCopies: boolean;
  runsCopy: boolean;
}

export function layoutOf(job: ExpandedJob, world: World, templates: readonly string[]): Layout {
  const { platform } = world;
  const { folder, executable, stdin, inputs } = jobFiles(job, world);
  const way = (from: string, path: string): string => relative(from, path, platform).replaceAll('\\', '/');
  const streams = [executable, stdin].flatMap((file) => (file?.sent ? { ...file, contentsOnly: false } : []));
  const sent = [...inputs, ...streams].filter(({ path }) => path !== undefined && !dependsOnMachine(path));
  const own = new Map(
    sent.flatMap((file) => (isInside(folder, file.path!, platform) ? [[file, way(folder, file.path!)]] : [])),
  );
  const isInPlace =
    /^(?:no|false)$/i.test(job.value('should_transfer_files') ?? '') ||
    ['local', 'scheduler'].includes(universeOf(job, world.submitter));
  const holds = (outer: string | undefined, name: string): boolean =>
    outer !== undefined && `${folded(name)}/`.startsWith(outer && `${folded(outer)}/`);

  const copies = templates.map((written): Copy => {
    const template = resolve(world.folder, written, platform);
    const arrivalBy = (file: InputFile): string =>
      [file.contentsOnly ? '' : basename(file.path!, platform), way(file.path!, template)].filter(Boolean).join('/');
    const holders = sent.filter((file) => !own.has(file) && isInside(file.path!, template, platform));
    const parts = way(world.folder, template).split('/');
    const endings = parts.map((_, from) => parts.slice(from).join('/'));
    const ways = [...own.values()].filter(Boolean);
    const listed = endings.find((each) => !isAbsolute(each) && ways.some((outer) => holds(outer, each)));
    const chosen = listed ?? (holders[0] ? arrivalBy(holders[0]) : parts.at(-1)!);
    const name = ways.find((each) => sameName(each, chosen)) ?? chosen;
    // Of two inputs with one name, the job gets the later.
    const last = sent.findLast(
      (file) => holds(own.get(file), name) || (holders.includes(file) && sameName(arrivalBy(file), name)),
    );
    const rival = last && !own.has(last) ? last : undefined;
    return { written, template, name, isSent: !rival && (isInPlace || last !== undefined), rival };
  });
  const isCopy = (outer: string | undefined): boolean => copies.some(({ name }) => holds(outer, name));
  const readsOnlyCopies = own.values().every((outer) => outer !== '' && isCopy(outer));
  const runsCopy = streams.some((file) => file.command === 'executable' && isCopy(own.get(file)));
  return { copies, isInPlace, readsFolder: own.size > 0, readsOnlyCopies, runsCopy };
}

/** Makes the job send the copy. */
export function sendingFix(doc: SubmitDocument, job: ExpandedJob, { name, template, rival }: Copy): Fix {
  const label = `Send the filled ${name}`;
  const set = (command: string, value: string): Fix => ({ label, edits: setCommand(doc, command, value) });
  if (rival?.command === 'input') return set('input', literal(name));
  if (rival?.command === 'executable')
    return set('executable', `${job.source('initialdir')!.value.replace(/[\\/]$/, '')}/${literal(name)}`);
  const entry = literal(name.split('/')[0]!);
  const isReplaced = (each: string): boolean =>
    each === entry || (rival?.path === template && job.expand(each) === rival.written);
  const others = splitList(unquoted(commandValue(doc, LIST) ?? ''), /,/).filter((each) => !isReplaced(each));
  return set(LIST, [...others, entry].join(', '));
}
