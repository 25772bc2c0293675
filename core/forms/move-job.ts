// Keeps a job the same job when its submit file is saved in another folder.
import { parseDocument, type Command, type Queue, type SubmitDocument } from '../submit/document.ts';
import { changeValue, setCommand } from '../submit/edit.ts';
import { jobFiles, type JobFile } from '../submit/job-ad/job-files.ts';
import { expandSubmit, type ExpandedJob, type Expansion } from '../submit/jobs/expand.ts';
import { literal } from '../submit/literal.ts';
import { relative, resolve } from '../submit/paths.ts';
import { Lookup, type Need, type World } from '../submit/world.ts';
import { applyEdits, type Edit } from '../text.ts';
import { readFlag } from './field-text.ts';
import { followsFolder, LIST_ENTRY, respelled } from './files.ts';

export interface Move {
  text: string;
  /** No other paths give the same files, so the jobs start in the old folder, and their results land there. */
  startsInOldFolder?: boolean;
  /** `queue matching` can't look elsewhere without changing its values, so what it found is now listed. */
  listsMatches?: boolean;
  /** False where even the new text does not make the same jobs from the same files. */
  isSameJob: boolean;
  needs: Need[];
}

const JOBS_COMPARED = 200;
const listCommands = ['transfer_input_files', 'jar_files'];

function sampleOf({ known, job }: Expansion): ExpandedJob[] {
  const length = Math.min(known, JOBS_COMPARED);
  return Array.from({ length }, (_, place) => job(Math.round((place * (known - 1)) / Math.max(length - 1, 1))));
}

/** What a job reads from this computer. Its results are meant to follow the submit file. */
function filesRead(job: ExpandedJob, world: World): JobFile[] {
  const { executable, initialDir, stdin, inputs } = jobFiles(job, world);
  return [executable?.sent ? executable : undefined, initialDir, stdin, ...inputs].flatMap((file) =>
    file?.path ? [file] : [],
  );
}

/** Where the names as written matter, or the program itself opens files in its folder. */
const needsItsFolder = (job: ExpandedJob): boolean =>
  readFlag(job.value('preserve_relative_paths'), false) !== false ||
  /^no$/i.test(job.value('should_transfer_files') ?? '') ||
  /^(?:local|scheduler)$/i.test(job.value('universe') ?? '');

class Mover {
  readonly #doc: SubmitDocument;
  readonly #here: World;
  readonly #there: World;
  readonly #expansions: Expansion[] = [];
  readonly #disk: Lookup;
  readonly #before: Expansion;
  readonly #jobs: ExpandedJob[];

  constructor(text: string, world: World, folder: string) {
    this.#doc = parseDocument(text);
    this.#here = world;
    this.#there = { ...world, folder };
    this.#disk = new Lookup(world);
    this.#before = this.#expand(text, world);
    this.#jobs = sampleOf(this.#before);
  }

  get needs(): Need[] {
    return [this.#disk, ...this.#expansions].flatMap(({ needs }) => needs);
  }

  move(): Omit<Move, 'needs'> {
    const doc = this.#doc;
    if (this.#belongsThere()) return { text: doc.text, isSameJob: true };
    const matches = doc.statements.flatMap((each) => (each.kind === 'queue' ? this.#listMatches(each) : []));
    const common = [...matches, ...this.#sourceEdits(), ...this.#pathEdits(['executable', 'initialdir'])];
    const listsMatches = matches.length > 0;

    const inputs = this.#pathEdits(['input', 'container_image', ...listCommands]);
    const pointed = applyEdits(doc.text, [...common, ...inputs]);
    const homeless = this.#jobs.filter((job) => !job.value('initialdir'));
    if (!homeless.some(needsItsFolder) && this.#isSame(pointed))
      return { text: pointed, listsMatches, isSameJob: true };

    const anchor = homeless[0]?.index === 0 ? setCommand(doc, 'initialdir', this.#moved('.')) : [];
    const anchored = applyEdits(doc.text, [...anchor, ...common]);
    if (this.#isSame(anchored)) return { text: anchored, listsMatches, startsInOldFolder: true, isSameJob: true };
    return { text: pointed, listsMatches, isSameJob: false };
  }

  #expand(text: string, world: World): Expansion {
    this.#expansions.push(expandSubmit(parseDocument(text), world));
    return this.#expansions.at(-1)!;
  }

  /** A file that came by mail is saved beside the files that it names, and must not lead back to Downloads. */
  #belongsThere(): boolean {
    const [job] = this.#jobs;
    if (!job) return this.#expand(this.#doc.text, this.#there).known > 0;
    const [here, there] = [this.#here, this.#there].map((world) =>
      filesRead(job, world)
        .filter(({ written }) => followsFolder(written))
        .map(({ path }) => Boolean(this.#disk.stat(path!))),
    ) as [boolean[], boolean[]];
    const gains = there.some((isThere, place) => isThere && !here[place]);
    return gains && here.every((isHere, place) => !isHere || there[place]);
  }

  #moved(entry: string): string {
    const { folder, platform } = this.#here;
    const way = relative(this.#there.folder, folder, platform);
    // A macro may stand for several folders, or for "..", so a path that has one is not shortened.
    if (entry.includes('$')) return `${literal(respelled('/', way))}${entry}`;
    return literal(respelled(entry, relative(this.#there.folder, resolve(folder, entry, platform), platform) || '.'));
  }

  #pathEdits(keys: string[]): Edit[] {
    return this.#doc.statements.flatMap((each) =>
      each.kind === 'command' && keys.includes(each.key) ? changeValue(this.#doc, each, this.#movedValue(each)) : [],
    );
  }

  #movedValue({ key, value, line }: Command): string {
    const job = this.#jobs.find((each) => each.source(key)?.line === line) ?? this.#jobs[0];
    if (job) {
      const isRead = filesRead(job, this.#here).some(({ command }) => command === key) || !job.value(key);
      // Inputs start from the job's own folder where it has one; the program never does.
      if (!isRead || (job.value('initialdir') && !['executable', 'initialdir'].includes(key))) return value;
    }
    const move = (entry: string): string => {
      const isOwnValue = entry.toLowerCase() === `$(${key})`;
      const path = (job?.expand(entry) ?? entry).replace(/^\$\$/, '');
      return path && path !== '""' && !isOwnValue && followsFolder(path) ? this.#moved(entry) : entry;
    };
    if (!listCommands.includes(key)) return move(value);
    return value.replace(LIST_ENTRY, (spaced) => spaced.replace(/\S(?:.*\S)?/, move));
  }

  /** Item files and included files. */
  #sourceEdits(): Edit[] {
    return this.#doc.statements.flatMap((each): Edit[] => {
      if (each.kind === 'include' && !/command/i.test(each.options) && followsFolder(each.value)) {
        return each.value.endsWith('|') ? [] : [{ ...each.valueRange, insert: this.#moved(each.value) }];
      }
      if (each.kind !== 'queue' || each.source.kind !== 'file') return [];
      const { path } = each.source;
      const isRelative = path && followsFolder(this.#jobs[0]?.expand(path) ?? path);
      return isRelative ? [{ ...each.sourceRange, insert: this.#moved(path) }] : [];
    });
  }

  #listMatches({ source, slice, variablesRange, range }: Queue): Edit[] {
    const isRelative = source.kind === 'matching' && source.patterns.some(followsFolder);
    const found = isRelative ? this.#before.lists.get(JSON.stringify(source)) : undefined;
    if (!found?.length) return [];
    const keyword = this.#doc.text.slice(variablesRange.from, range.to).search(/\bmatching\b/i);
    const part = slice ? `[${slice.start ?? ''}:${slice.end ?? ''}${slice.step ? `:${slice.step}` : ''}] ` : '';
    const rows = found.map((item) => `  ${literal(item).replace(/^[#)]/, '$$(NIL)$&')}`);
    return [
      {
        from: variablesRange.from + keyword,
        to: range.to,
        insert: [`from ${part}(`, ...rows, ')'].join(this.#doc.eol),
      },
    ];
  }

  #isSame(text: string): boolean {
    const after = this.#expand(text, this.#there);
    const factsOf = (job: ExpandedJob, world: World): string =>
      JSON.stringify([
        job.value('arguments'),
        filesRead(job, world).flatMap(({ command, path }) => (command === 'initialdir' ? [] : [path])),
      ]);
    const isSame = (job: ExpandedJob): boolean =>
      factsOf(job, this.#here) === factsOf(after.job(job.index), this.#there);
    return after.known === this.#before.known && !after.runsCommands.length && this.#jobs.every(isSame);
  }
}

/** The text for a copy of the job in `folder`. Call it through `withFacts`, in the world of the present file. */
export function moveJob(text: string, world: World, folder: string): Move {
  const mover = new Mover(text, world, folder);
  return { ...mover.move(), needs: mover.needs };
}
