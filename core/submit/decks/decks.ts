// What Perch makes before a job is sent: its folder, and a filled copy of each template in it.
import type { Diagnostic, Fix } from '../../diagnostic.ts';
import { remembered } from '../../remember.ts';
import type { RuleId } from '../../rules.ts';
import { folded, sameName } from '../../text.ts';
import { plural, shortened } from '../../words.ts';
import { Coming } from '../coming.ts';
import type { Comment, Queue, Statement, SubmitDocument } from '../document.ts';
import { isOnThisComputer } from '../job-ad/disk.ts';
import type { ExpandedJob } from '../jobs/expand.ts';
import { hasLatePart, lateInWords } from '../late.ts';
import { resolve } from '../paths.ts';
import { cellsOf } from '../twins.ts';
import { Lookup, type Need, type World } from '../world.ts';
import { CaseFolders } from './case-folders.ts';
import { fillComments, readFills } from './fills.ts';
import { layoutOf, sendingFix, type Copy, type Layout } from './layout.ts';
import { Template } from './template.ts';

/** One job's filled copy of one template. It is all that is needed to write it. */
export interface Deck {
  /** Absolute. */
  template: string;
  /** Of the template's bytes. */
  digest: string;
  templateBytes: number;
  /** From the job's folder, with forward slashes. */
  name: string;
  /** For each macro of the template's scan. */
  values: string[];
}

/** Equal for two decks with the same template and values, and known without writing either. */
const deckIdentity = ({ digest, values }: Deck): string => JSON.stringify([digest, ...values]);

/** "Row 3 (LC03)". */
export function rowInWords(job: ExpandedJob): string {
  const cells = cellsOf(job.row);
  if (!cells.length) return `Job ${job.index}`;
  const name = cells.find(Boolean);
  return `Row ${(job.item + 1).toLocaleString('en')}${name ? ` (${shortened(name)})` : ''}`;
}

/** What the jobs of one queue statement have in common. */
interface Shared {
  /** They all have one layout. */
  isAlike: boolean;
  last?: Layout;
  layouts: Map<string, Layout>;
  templates: Map<string, Template | null>;
}

const LISTS = ['transfer_input_files', 'input', 'executable'];

/** The decks and folders of a file's jobs. Ask for them in order, and then read `diagnostics` and `needs`. */
export class Decks {
  /** The given one, in which what `foresee` has been asked about is on the disk already. */
  readonly world: World;
  /** As written. */
  readonly templates: string[];
  /** By a job's index, what `of` has given. */
  readonly filled: Deck[][] = [];
  readonly #doc: SubmitDocument;
  readonly #comments: Comment[];
  readonly #disk: Lookup;
  readonly #coming = new Coming();
  readonly #shared = new Map<Queue, Shared>();
  readonly #folders: CaseFolders;
  readonly #namesVary: boolean;
  /** What `#checkCopies` has given. */
  readonly #checked = new Map<Layout, Map<string, Copy>>();
  readonly #faults = new Map<string, { diagnostic: Diagnostic; rows: Set<number> }>();

  constructor(doc: SubmitDocument, world: World) {
    this.#doc = doc;
    this.#comments = fillComments(doc);
    this.#disk = new Lookup(world);
    this.world = { ...world, coming: this.#coming };
    this.templates = world.fileChecks ? readFills(doc) : [];
    this.#folders = new CaseFolders(world, this.#disk);
    this.#namesVary = this.templates.some((name) => name.includes('$'));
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
    const shared = this.#sharedBy(job);
    if (shared.last && (shared.isAlike || !(isExact || this.#namesVary))) return shared.last;
    const templates = this.templates.map((name) => job.expand(name));
    const key = [...LISTS.map((command) => job.value(command)), ...templates].join('\n');
    return (shared.last = remembered(shared.layouts, key, () => layoutOf(job, this.world, templates)));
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
    const known = this.#sharedBy(job).templates;
    if (known.has(path)) return known.get(path);
    const scan = this.#disk.deck(path);
    if (scan === undefined) return undefined;
    known.set(path, scan && new Template(written, scan, job, this.world));
    return known.get(path);
  }

  /** The job's decks, less those whose template can't be read. Its faults are noted. */
  of(job: ExpandedJob, isExact: boolean = true): Deck[] {
    const isMade = this.makesFolder(job, isExact);
    if (!isMade && !this.templates.length) return [];
    const layout = this.layoutOf(job, isExact);
    const decks: Deck[] = (this.filled[job.index] = []);
    for (const copy of layout.copies) {
      const deck = this.#fill(job, copy);
      if (deck) decks.push(deck);
    }
    const key = this.#checkFolder(job, isMade);
    const onTemplate = key && remembered(this.#checked, layout, () => this.#checkCopies(job, layout.copies)).get(key);
    if (onTemplate) {
      const message = `The filled ${onTemplate.name} would replace its template. Keep the template outside the job’s folder.`;
      this.#note('deck-place', this.#commentFor(onTemplate.written), message);
    }
    return decks;
  }

  /** As `of`, and from now on `world` has the job's folder and decks. */
  foresee(job: ExpandedJob): Deck[] {
    const decks = this.of(job);
    if (!this.world.fileChecks || !this.makesFolder(job)) return decks;
    const { platform } = this.world;
    const folder = resolve(this.world.folder, job.value('initialdir')!, platform);
    this.#coming.addFolder(folder, platform);
    for (const copy of this.layoutOf(job).copies) {
      const template = this.template(job, copy);
      const values = decks.find(({ name }) => name === copy.name)?.values;
      const bytes = template && values ? template.bytesWith(values) : 1;
      this.#coming.addFile(folder, copy.name, { bytes, mode: template?.scan.mode, template: copy.template }, platform);
    }
    return decks;
  }

  #sharedBy(job: ExpandedJob): Shared {
    return remembered(this.#shared, job.queue, () => ({
      isAlike: !this.#namesVary && !LISTS.some((command) => job.varies(command)),
      layouts: new Map(),
      templates: new Map(),
    }));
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
    const { path, digest, bytes } = template.scan;
    return { template: path, digest, templateBytes: bytes, name: copy.name, values };
  }

  /** The key of the job's folder, unless it won't do. */
  #checkFolder(job: ExpandedJob, isMade: boolean): string | undefined {
    const folder = job.value('initialdir') ?? '';
    const hasDecks = this.templates.length > 0;
    const key = isMade ? this.#folders.keyOf(folder) : '';
    const first = key ? this.#folders.claim(key, job) : undefined;
    const fault =
      (isMade && this.#folders.faultOf(job, folder, hasDecks)) ||
      (first && this.#folders.clashOf(folder, first.value('initialdir')!, hasDecks));
    const clashing = (deck: Deck): boolean =>
      this.filled[first!.index]!.some(
        (each) => sameName(each.name, deck.name) && deckIdentity(each) !== deckIdentity(deck),
      );
    const other = first && this.filled[job.index]!.find(clashing);
    if (key && !fault && !other) return key;
    const at = job.source('initialdir') ?? this.#comments[0]!;
    if (fault) this.#note('case-folder', at, () => `${rowInWords(job)}: ${fault}. Give it another name.`, { job });
    else if (other) {
      const rows = (): string =>
        `${rowInWords(first)} and ${rowInWords(job).replace(/^./, (letter) => letter.toLowerCase())}`;
      const message = (): string =>
        `${rows()} would each write another ${other.name} in ${folder}. Give each a folder of its own.`;
      this.#note('deck-place', at, message, { job });
    } else if (hasDecks) {
      const message = folder
        ? `A filled copy needs a folder of its own on this computer, which ${lateInWords(folder)} is not.`
        : 'A filled copy needs a folder of its own, or it would replace the template or another case’s copy. Add a line such as "initialdir = runs/$(Process)".';
      this.#note('deck-place', at, message);
    }
    return undefined;
  }

  /** Gives, by its key, each folder in which a copy would land on a template. */
  #checkCopies(job: ExpandedJob, copies: Copy[]): Map<string, Copy> {
    const unsafe = new Map<string, Copy>();
    for (const copy of copies) {
      const { written, name, isSent, rival } = copy;
      const at = this.#commentFor(written);
      for (const { template } of copies) {
        const isNamesake = folded(template.replaceAll('\\', '/')).endsWith(`/${folded(name)}`);
        if (isNamesake) unsafe.set(this.#folders.keyOf(template.slice(0, -name.length)), copy);
      }
      const namesake = copies.find((each) => each !== copy && sameName(each.name, name));
      if (namesake) {
        const message = `${written} and ${namesake.written} would both be filled as ${name}. Rename one, or list each with its folder.`;
        this.#note('deck-place', at, message);
      } else if (!isSent && this.template(job, copy)) {
        const message = rival
          ? `The job gets ${written} with its macros unfilled, from ${rival.written}, instead of its own filled copy.`
          : `${written} is filled for each job, but the job does not send its copy. List ${name} among the inputs.`;
        this.#note('deck-not-sent', at, message, { about: written, fix: () => sendingFix(this.#doc, job, copy) });
      }
    }
    return unsafe;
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
