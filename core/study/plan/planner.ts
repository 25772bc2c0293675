import { worstFirst, type Diagnostic } from '../../diagnostic.ts';
import type { Deck } from '../../submit/decks/decks.ts';
import type { JobFiles } from '../../submit/job-ad/job-files.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { embedded, lateInWords } from '../../submit/late.ts';
import { basename, dirname, join } from '../../submit/paths.ts';
import { Lookup, type World } from '../../submit/world.ts';
import { folded } from '../../text.ts';
import type { Place, PlannedDeck, PlannedJob, PlanOptions, Upload } from './plan.ts';
import { Staging } from './staging.ts';

/** Starts an absolute path in the submission's folder. */
export const ROOT = embedded({ kind: 'root' });

/** The way from the folder that a job starts in to a staged path. */
export function wayTo(staged: string, { mirror }: Pick<PlannedJob, 'mirror'>): string {
  return (mirror ? '../'.repeat(mirror.split('/').length) : ROOT) + staged;
}

/** A job that is being planned. */
export interface Draft {
  job: ExpandedJob;
  files: JobFiles;
  planned: PlannedJob;
}

/** What the jobs of one plan share while it is being made. */
export class Planner {
  readonly world: World;
  readonly options: PlanOptions;
  readonly disk: Lookup;
  readonly staging: Staging;
  readonly logs: Map<string, { place: Place; written: string }> = new Map();
  /** By their folded paths. */
  readonly decks: Map<string, PlannedDeck> = new Map();
  readonly #diagnostics = new Map<string, Diagnostic>();

  constructor(world: World, options: PlanOptions) {
    this.world = world;
    this.options = options;
    this.disk = new Lookup(world);
    this.staging = new Staging(this.disk, world, options);
  }

  get diagnostics(): Diagnostic[] {
    return [...this.#diagnostics.values()];
  }

  /** A fault that many jobs share is reported for the first of them, unless a later one is worse off. */
  refuse(
    job: ExpandedJob,
    rule: Diagnostic['rule'],
    command: string,
    message: string,
    severity: Diagnostic['severity'] = 'error',
  ): void {
    const { line, range } = job.source(command) ?? job.queue;
    const key = `${rule} ${line}`;
    const earlier = this.#diagnostics.get(key);
    if (earlier?.severity === severity) return;
    const found = { rule, severity, message: lateInWords(message), line, range, command };
    this.#diagnostics.set(key, earlier ? worstFirst([earlier, found])[0]! : found);
  }

  /** Where jobs share a folder, a deck is the first one's. */
  addDecks(planned: PlannedJob, decks: readonly Deck[]): void {
    planned.decks = [];
    for (const deck of decks) {
      const to = join(planned.folder, deck.name, this.world.platform);
      if (this.decks.has(folded(to))) continue;
      this.decks.set(folded(to), { ...deck, to, index: planned.index });
      planned.decks.push(deck.name);
    }
  }

  /** A deck's folder may be spelled otherwise on the disk than in the file. */
  asFilled(upload: Upload): Upload {
    return upload.isFilled ? { ...upload, from: this.decks.get(folded(upload.from))?.to ?? upload.from } : upload;
  }

  /** Equal for two paths of one file. */
  identity(path: string): string {
    return this.world.platform === 'win32' ? path.toLowerCase() : path;
  }

  /** A folder as the disk spells it, so that results never go to a twin that differs only in letter case. */
  folder(path: string): string {
    const { platform } = this.world;
    const found = this.disk.stat(path);
    const isNew = found === null && dirname(path, platform) !== path;
    return isNew
      ? join(this.folder(dirname(path, platform)), basename(path, platform), platform)
      : (found?.path ?? path);
  }
}
