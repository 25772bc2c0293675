// What Perch makes before a job is sent: its folder, and a filled copy of each template in it.
import type { Diagnostic, Fix } from '../../diagnostic.ts';
import { remembered } from '../../remember.ts';
import type { RuleId } from '../../rules.ts';
import { folded } from '../../text.ts';
import { plural, shortened } from '../../words.ts';
import { Coming } from '../coming.ts';
import type { Comment, Queue, Statement, SubmitDocument } from '../document.ts';
import { isOnThisComputer } from '../job-ad/disk.ts';
import type { ExpandedJob } from '../jobs/expand.ts';
import { hasLatePart } from '../late.ts';
import { isAbsolute, resolve } from '../paths.ts';
import { cellsOf } from '../twins.ts';
import { Lookup, type Need, type World } from '../world.ts';
import { fillComments, readFills } from './fills.ts';
import { layoutOf, sendingFix, type Copy, type Layout } from './layout.ts';
import { Template } from './template.ts';

/** One job's filled copy of one template. It is all that is needed to write it. */
export interface Deck {
  /** Absolute. */
  template: string;
  /** Of the template's bytes. */
  digest: string;
  /** From the job's folder, with forward slashes. */
  name: string;
  /** For each macro of the template's scan. */
  values: string[];
}

/** Equal for two decks with the same template and values, and known without writing either. */
export const deckIdentity = ({ digest, values }: Deck): string => JSON.stringify([digest, ...values]);

/** "Row 3 (LC03)". */
export function rowInWords(job: ExpandedJob): string {
  const cells = cellsOf(job.row);
  if (!cells.length) return `Job ${job.index}`;
  const name = cells.find(Boolean);
  return `Row ${(Number(job.expand('$(ItemIndex)')) + 1 || job.index + 1).toLocaleString('en')}${name ? ` (${shortened(name)})` : ''}`;
}

const illegalOnWindows = /[<>:"|?*\p{Cc}]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/iu;
const partsOf = (path: string): string[] => path.replace(/^[a-z]:(?=[\\/])/i, '').split(/[\\/]/);
const isNoName = (part: string): boolean => /^\.{0,2}$/.test(part);

/** Why a folder's name won't do, given what the file wrote before the row was put in. */
function faultOfName(folder: string, written: string): string | undefined {
  const parts = partsOf(folder);
  const illegal = parts.find((part) => !isNoName(part) && illegalOnWindows.test(part));
  if (illegal) return `Windows allows no folder called “${illegal}”`;
  const isWholePath = /^\$\([\w.]+\)$/.test(written);
  const strays = (among: string[]): number => among.filter(isWholePath ? (part) => part === '..' : isNoName).length;
  // What a macro before the row's part stands for may well start with a slash or with `..`.
  const own = /^\$\([\w.]+\)[\\/]/.test(written) ? parts.slice(1 - partsOf(written).length) : parts;
  if (strays(own) <= strays(partsOf(written))) return undefined;
  return parts.includes('..') ? `its folder ${folder} climbs out of its place` : `its folder ${folder} lacks a name`;
}

/** The decks and folders of a file's jobs. Ask for them in order, and then read `diagnostics` and `needs`. */
export class Decks {
  /** The given one, in which what `foresee` has been asked about is on the disk already. */
  readonly world: World;
  /** As written. */
  readonly templates: string[];
  readonly #doc: SubmitDocument;
  readonly #comments: Comment[];
  readonly #disk: Lookup;
  readonly #coming = new Coming();
  readonly #layouts = new Map<Queue, { last?: Layout; byLists: Map<string, Layout> }>();
  readonly #read = new Map<Queue, Map<string, Template | null>>();
  readonly #folders = new Map<string, { written: string; job: ExpandedJob; decks: Deck[] }>();
  readonly #faults = new Map<string, { diagnostic: Diagnostic; rows: Set<number> }>();

  constructor(doc: SubmitDocument, world: World) {
    this.#doc = doc;
    this.#comments = fillComments(doc);
    this.#disk = new Lookup(world);
    this.world = { ...world, coming: this.#coming };
    this.templates = world.fileChecks ? readFills(doc) : [];
  }

  get needs(): Need[] {
    return this.#disk.needs;
  }

  /** Until then, working out further jobs is wasted. */
  get awaitsTemplate(): boolean {
    return this.#disk.needs.some(({ kind }) => kind === 'deck');
  }

  get diagnostics(): Diagnostic[] {
    return Array.from(this.#faults.values(), ({ diagnostic, rows }) => {
      const others = rows.size > 1 ? ` ${plural(rows.size - 1, 'more row has', 'more rows have')} such a fault.` : '';
      return { ...diagnostic, message: diagnostic.message + others };
    });
  }

  /** Working one out is slow, so unless `isExact` the last one of the job's queue statement may stand for it. */
  layoutOf(job: ExpandedJob, isExact: boolean = true): Layout {
    const known = remembered(this.#layouts, job.queue, () => ({ last: undefined, byLists: new Map() }));
    const templates = this.templates.map((name) => job.expand(name));
    if (!isExact && known.last?.copies.every(({ written }, place) => written === templates[place])) return known.last;
    const lists = ['transfer_input_files', 'input', 'executable'].map((command) => job.value(command));
    const key = [...lists, ...templates].join('\n');
    return (known.last = remembered(known.byLists, key, () => layoutOf(job, this.world, templates)));
  }

  /** With a deck, or where a row or number names the folder and nothing is to be read from it. */
  makesFolder(job: ExpandedJob, isExact: boolean = true): boolean {
    const folder = job.value('initialdir');
    if (!folder || hasLatePart(folder) || !isOnThisComputer(this.world, folder)) return false;
    if (this.templates.length) return true;
    if (!job.varies('initialdir')) return false;
    const { readsFolder, isInPlace } = this.layoutOf(job, isExact);
    // Such a job lists no inputs, and a column of whole paths names folders that the user has filled.
    return !readsFolder && !(isInPlace && /^(?:\$\([\w.]+\)[\\/]?)?$/.test(job.source('initialdir')!.value));
  }

  /** Null where it is missing or unreadable, and undefined until it has been looked at. */
  template(job: ExpandedJob, { template: path, written }: Copy): Template | null | undefined {
    const known = remembered(this.#read, job.queue, () => new Map<string, Template | null>());
    if (known.has(path)) return known.get(path);
    const scan = this.#disk.deck(path);
    if (scan === undefined) return undefined;
    known.set(path, scan && new Template(written, scan, job, this.world));
    return known.get(path);
  }

  /** The job's decks, less those whose template can't be read. Its faults are noted. */
  of(job: ExpandedJob, isExact: boolean = true): Deck[] {
    if (!this.templates.length && !this.makesFolder(job, isExact)) return [];
    const copies = this.templates.length ? this.layoutOf(job, isExact).copies : [];
    const decks = copies.flatMap((copy) => this.#fill(job, copy) ?? []);
    if (this.#checkFolder(job, decks) && isExact) this.#checkCopies(job, copies);
    return decks;
  }

  /** As `of`, and from now on `world` has the job's folder and decks. */
  foresee(job: ExpandedJob): Deck[] {
    const decks = this.of(job);
    if (!this.world.fileChecks || !this.makesFolder(job)) return decks;
    const { platform } = this.world;
    const folder = resolve(this.world.folder, job.value('initialdir')!, platform);
    this.#coming.addFolder(folder, platform);
    for (const copy of this.templates.length ? this.layoutOf(job).copies : []) {
      const template = this.template(job, copy);
      const values = decks.find(({ name }) => name === copy.name)?.values;
      const bytes = template && values ? template.bytesWith(values) : 1;
      this.#coming.addFile(folder, copy.name, { bytes, mode: template?.scan.mode, template: copy.template }, platform);
    }
    return decks;
  }

  #fill(job: ExpandedJob, copy: Copy): Deck | undefined {
    const template = this.template(job, copy);
    const at = this.#commentFor(copy.written);
    if (template === null) {
      const problem = this.#disk.problem(copy.template)?.message;
      this.#note(
        'missing-template',
        at,
        problem ?? `The template ${copy.template} was not found. Correct the name, or put it there.`,
      );
    }
    if (!template) return undefined;
    if (template.scan.fault) this.#note('missing-template', at, `${copy.written} ${template.scan.fault}`);
    const values = template.valuesFor(job, ({ macro, inWords }) =>
      this.#note('deck-value', at, () => inWords(rowInWords(job)), { about: macro.text, job }),
    );
    if (values.some(hasLatePart))
      this.#note(
        'calculated-cluster',
        at,
        `${copy.written} is filled before the job has a cluster number, so it can’t use one.`,
      );
    return { template: template.scan.path, digest: template.scan.digest, name: copy.name, values };
  }

  /** Whether the job has a folder that will do. */
  #checkFolder(job: ExpandedJob, decks: Deck[]): boolean {
    const { folder: home, platform } = this.world;
    const source = job.source('initialdir');
    const written = job.value('initialdir') ?? '';
    const path = (each: string): string => resolve(home, each, platform);
    const isThere = (each: string): boolean => !this.world.fileChecks || this.#disk.stat(path(each)) !== null;
    const refuse = (fault: string): false => {
      this.#note('case-folder', source!, () => `${rowInWords(job)}: ${fault}. Give it another name.`, { job });
      return false;
    };
    const fault = written && source && job.varies('initialdir') && faultOfName(written, source.value || '$(row)');
    const isUsersOwn = (): boolean => (!this.templates.length || !/[\\/]/.test(source!.value)) && isThere(written);
    if (fault && !hasLatePart(written) && !isUsersOwn()) return refuse(fault);
    const isPlain = /^[^.\\/][^\\:]*[^/.]$/.test(written) && !/\/[./]/.test(written) && !isAbsolute(written);
    const key = folded(isPlain ? written : path(written));
    if (!this.makesFolder(job, false) || key === folded(home)) {
      const message = written
        ? `A filled copy needs a folder of its own on this computer, which ${source!.value || 'initialdir'} is not.`
        : 'A filled copy needs a folder of its own, or it would replace the template or another case’s copy.';
      if (this.templates.length) this.#note('deck-place', source ?? this.#comments[0]!, message);
      return false;
    }
    const first = remembered(this.#folders, key, () => ({ written, job, decks }));
    if (first.job.index === job.index) return true;
    if (
      path(first.written) !== path(written) &&
      (this.templates.length || !isThere(written) || !isThere(first.written))
    )
      return refuse(
        `its folder ${written} and ${first.written} differ only in letter case, so on Windows they are one`,
      );
    const other = decks.find((deck) =>
      first.decks.some((each) => folded(each.name) === folded(deck.name) && deckIdentity(each) !== deckIdentity(deck)),
    );
    if (other) {
      const message = (): string =>
        `${rowInWords(first.job)} and ${rowInWords(job).replace(/^./, (letter) => letter.toLowerCase())} would each write another ${other.name} in ${written}. Give each a folder of its own.`;
      this.#note('deck-place', source!, message, { job });
    }
    return true;
  }

  #checkCopies(job: ExpandedJob, copies: Copy[]): void {
    const { folder: home, platform } = this.world;
    for (const copy of copies) {
      const { written, name, isSent, rival } = copy;
      const at = this.#commentFor(written);
      const place = folded(resolve(home, `${job.value('initialdir')}/${name}`, platform));
      const namesake = copies.find((each) => each !== copy && folded(each.name) === folded(name));
      if (copies.some(({ template }) => folded(template) === place)) {
        this.#note(
          'deck-place',
          at,
          `The filled ${name} would replace its template. Keep ${written} outside the job’s folder.`,
        );
      } else if (namesake) {
        this.#note(
          'deck-place',
          at,
          `${written} and ${namesake.written} would both be filled as ${name}. Rename one, or list each with its folder.`,
        );
      } else if (!isSent && this.template(job, copy)) {
        const message = rival
          ? `The job gets ${written} with its macros unfilled, from ${rival.written}, instead of its own filled copy.`
          : `${written} is filled for each job, but the job does not send its copy. List ${name} among the inputs.`;
        this.#note('deck-not-sent', at, message, { about: written, fix: () => sendingFix(this.#doc, job, copy) });
      }
    }
  }

  #commentFor(written: string): Statement {
    return this.#comments.find(({ text }) => text.includes(written)) ?? this.#comments[0]!;
  }

  /** A fault is told of the first job that has it. With `job`, the others are counted. */
  #note(
    rule: RuleId,
    at: Statement,
    message: string | (() => string),
    { about = '', job, fix }: { about?: string; job?: ExpandedJob; fix?: () => Fix } = {},
  ): void {
    const { rows } = remembered(this.#faults, `${rule} ${at.line} ${about}`, () => {
      const diagnostic: Diagnostic = {
        rule,
        severity: 'error',
        message: typeof message === 'string' ? message : message(),
        line: at.line,
        range: at.range,
        command: at.kind === 'command' ? at.key : undefined,
        fixes: fix && [fix()],
      };
      return { diagnostic, rows: new Set<number>() };
    });
    if (job) rows.add(job.index);
  }
}
