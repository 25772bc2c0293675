import type { Lookup } from '../submit/lookup.ts';
import { dirname } from '../submit/paths.ts';
import type { FileStat, Platform } from '../submit/world.ts';
import type { JobInput, PlanOptions, Upload } from './plan.ts';
import type { Variant } from './variants.ts';

/** A file or folder as it arrives in a job's working folder. */
export interface Arrival {
  name: string;
  kind: FileStat['kind'];
  source: string;
}

/** One thing that a submit file names, as it is laid out on the access point. */
export interface Parcel {
  /** The staged path that makes HTCondor send it. */
  listed: string;
  inputs: JobInput[];
  arrivals: Arrival[];
  /** The source of a part that could not be read. */
  unreadable?: string;
}

/** Far beyond real folders, so it is reached only through a link that leads back to its own parent. */
const DEEPEST_FOLDER = 32;

const lastName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Lays inputs out under in/. What several jobs name in the same way is laid out once. */
export class Staging {
  readonly folders: Set<string> = new Set();
  readonly uploads: Map<string, Upload> = new Map();
  readonly #parcels = new Map<string, Parcel>();
  /** Single files from one local folder share a shelf, so that a thousand files don't need a thousand folders. */
  readonly #sharedShelves = new Map<string, { path: string; taken: Set<string> }>();
  readonly #disk: Lookup;
  readonly #platform: Platform;
  readonly #sourceOf: NonNullable<PlanOptions['sourceOf']>;
  #shelves = 0;

  constructor(disk: Lookup, platform: Platform, sourceOf: PlanOptions['sourceOf'] = (path) => path) {
    this.#disk = disk;
    this.#platform = platform;
    this.#sourceOf = sourceOf;
  }

  addFolder(path: string): void {
    if (!path || this.folders.has(path)) return;
    this.addFolder(path.slice(0, Math.max(0, path.lastIndexOf('/'))));
    this.folders.add(path);
  }

  /** `name` is its path in the job's working folder; empty for a folder whose contents are sent. */
  send(found: FileStat, name: string): Parcel {
    return this.#once(`${found.path}\0${name}`, () => {
      const isSingleFile = found.kind === 'file' && !name.includes('/');
      const shelf = isSingleFile ? this.#shelfFor(found.path, name) : this.#newShelf();
      const staged = name ? `${shelf}/${name}` : shelf;
      // Listing a shelf's contents keeps commas in the names out of HTCondor's comma-separated list.
      const parcel: Parcel = { listed: isSingleFile ? staged : `${shelf}/`, inputs: [{ name, staged }], arrivals: [] };
      this.#copy(found, staged, name, parcel);
      return parcel;
    });
  }

  /** Every variant goes on one shelf, where HTCondor picks among them by filling in `pattern`. */
  sendVariants(path: string, pattern: string, variants: Variant[], contentsOnly: boolean): Parcel {
    return this.#once(`${path}\0${contentsOnly}`, () => {
      const shelf = this.#newShelf();
      const parcel: Parcel = { listed: `${shelf}/${pattern}${contentsOnly ? '/' : ''}`, inputs: [], arrivals: [] };
      for (const { found, name } of variants) {
        const input = { name: contentsOnly ? '' : lastName(name), staged: `${shelf}/${name}` };
        parcel.inputs.push(input);
        this.#copy(found, input.staged, input.name, parcel);
      }
      // A job gets only one of them, so they can't collide with each other.
      return { ...parcel, arrivals: [] };
    });
  }

  markAsProgram(parcel: Parcel): void {
    for (const { staged } of parcel.inputs) {
      const upload = this.uploads.get(staged);
      if (upload) upload.program = true;
    }
  }

  #once(key: string, make: () => Parcel): Parcel {
    if (!this.#parcels.has(key)) this.#parcels.set(key, make());
    return this.#parcels.get(key)!;
  }

  #newShelf(): string {
    return `in/${this.#shelves++}`;
  }

  #shelfFor(source: string, name: string): string {
    const folder = dirname(source, this.#platform);
    let shelf = this.#sharedShelves.get(folder);
    if (!shelf || shelf.taken.has(name.toLowerCase())) {
      this.#sharedShelves.set(folder, (shelf = { path: this.#newShelf(), taken: new Set() }));
    }
    shelf.taken.add(name.toLowerCase());
    return shelf.path;
  }

  #copy(found: FileStat, staged: string, name: string, parcel: Parcel, depth: number = 0): void {
    const source = this.#sourceOf(found.path, found.kind) ?? (depth ? undefined : found.path);
    if (source === undefined) return;
    if (name) parcel.arrivals.push({ name, kind: found.kind, source: found.path });
    if (found.kind === 'file') {
      const sent = (source !== found.path && this.#disk.stat(source)) || found;
      this.addFolder(staged.slice(0, staged.lastIndexOf('/')));
      this.uploads.set(staged, { from: sent.path, to: staged, bytes: sent.bytes, program: false });
      return;
    }
    this.addFolder(staged);
    const entries = depth < DEEPEST_FOLDER ? this.#disk.listing(found.path) : null;
    if (entries === null) parcel.unreadable ??= found.path;
    for (const entry of entries ?? []) {
      this.#copy(entry, `${staged}/${entry.name}`, name ? `${name}/${entry.name}` : entry.name, parcel, depth + 1);
    }
  }
}
