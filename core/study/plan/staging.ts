import { tooLargeInWords } from '../../presets/staging.ts';
import { remembered } from '../../remember.ts';
import { basename, dirname } from '../../submit/paths.ts';
import type { FileStat, InputLimit, Lookup, Platform, World } from '../../submit/world.ts';
import { mapped } from './mappings.ts';
import type { JobInput, PlanOptions, Upload } from './plan.ts';
import type { Variant } from './variants.ts';

/** A file or folder of the user's, and what the job will call it: nothing, for a folder whose contents are sent. */
export interface Named {
  found: FileStat;
  name: string;
}

/** A file or folder as it arrives in a job's working folder. */
interface Arrival {
  name: string;
  kind: FileStat['kind'];
  source: string;
  /** The submit file names a folder that holds it. */
  isInFolder: boolean;
}

/** What a submit file names, as it is laid out on the access point. */
export interface Parcel {
  /** The staged path that makes HTCondor send it. */
  listed: string;
  inputs: JobInput[];
  arrivals: Arrival[];
  /** Why a part of it can't be sent. */
  fault?: string;
  /** Why the site would refuse a part of it. */
  tooLarge?: string;
}

const lastName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Lays inputs out on shelves under in/. What several jobs name in the same way is laid out once. */
export class Staging {
  readonly folders: Map<string, number | undefined> = new Map();
  readonly uploads: Map<string, Upload> = new Map();
  readonly #parcels = new Map<string, Parcel>();
  /** Single files from one local folder share a shelf, so that a thousand files don't need a thousand folders. */
  readonly #sharedShelves = new Map<string, { path: string; taken: Set<string> }>();
  readonly #disk: Lookup;
  readonly #platform: Platform;
  readonly #limit: InputLimit | undefined;
  readonly #options: PlanOptions;
  readonly #coming: World['coming'];
  #shelves = 0;

  constructor(disk: Lookup, { platform, inputLimit, coming }: World, options: PlanOptions) {
    this.#disk = disk;
    this.#platform = platform;
    this.#limit = inputLimit;
    this.#coming = coming;
    this.#options = options;
  }

  addFolder(path: string, mode?: number): void {
    if (!path || this.folders.has(path)) return;
    this.addFolder(path.slice(0, Math.max(0, path.lastIndexOf('/'))));
    this.folders.set(path, mode);
  }

  send({ found, name }: Named): Parcel {
    return remembered(this.#parcels, `${found.path}\0${name}`, () => {
      const isSingleFile = found.kind === 'file' && !name.includes('/');
      const shelf = isSingleFile ? this.#shelfFor(found.path, name) : this.#newShelf();
      const staged = name ? `${shelf}/${name}` : shelf;
      // Listing a shelf's contents keeps commas in the names out of HTCondor's comma-separated list.
      const parcel: Parcel = { listed: isSingleFile ? staged : `${shelf}/`, inputs: [{ name, staged }], arrivals: [] };
      this.#copy(found, staged, name, parcel);
      return parcel;
    });
  }

  /** For files that always travel together: one entry stands for them all. */
  sendTogether(files: readonly Named[]): Parcel {
    const shelf = this.#newShelf();
    const parcel: Parcel = { listed: `${shelf}/`, inputs: [{ name: '', staged: shelf }], arrivals: [] };
    for (const { found, name } of files) this.#copy(found, `${shelf}/${name}`, name, parcel);
    return parcel;
  }

  /** Every variant goes on one shelf, where HTCondor picks among them by filling in `pattern`. */
  sendVariants(path: string, pattern: string, variants: Variant[], contentsOnly: boolean): Parcel {
    return remembered(this.#parcels, `${path}\0${contentsOnly}`, () => {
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

  /** For a job that works in its mirror. The copy on a shelf shows afterwards what the job has changed. */
  sendInto(staged: string, found: FileStat): Parcel {
    const parcel = this.send({ found, name: found.kind === 'file' ? lastName(staged) : '' });
    this.#copy(found, staged, '', { ...parcel, arrivals: [] }, true);
    return parcel;
  }

  markAsProgram(staged: string): void {
    const upload = this.uploads.get(staged);
    if (upload) upload.program = true;
  }

  #newShelf(): string {
    return `${this.#options.inputFolder ?? 'in'}/${this.#shelves++}`;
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

  #copy(found: FileStat, staged: string, name: string, parcel: Parcel, isWritable = false, isInFolder = false): void {
    const { path, kind } = found;
    const { sourceOf = () => path } = this.#options;
    const coming = this.#coming?.at(path);
    const isFilled = coming?.kind === 'file';
    const source = isFilled ? path : (sourceOf(path, kind) ?? (isInFolder && !coming ? undefined : path));
    if (source === undefined) return;
    if (found.fault) return void (parcel.fault ??= found.fault);
    if (name) parcel.arrivals.push({ name, kind, source: path, isInFolder });
    if (kind === 'file') {
      const sent = (source !== path && this.#disk.stat(source)) || found;
      const upload: Upload = { from: sent.path, to: staged, bytes: sent.bytes, program: false };
      if (sent !== found) upload.standsFor = path;
      if (isWritable) upload.isWritable = true;
      if (isFilled) upload.isFilled = true;
      const limit = this.#limit;
      if (limit && sent.bytes >= limit.bytes && !mapped(sent.path, limit.mappings, this.#platform)?.inPlace) {
        parcel.tooLarge ??= tooLargeInWords(basename(path, this.#platform), sent.bytes, limit);
      }
      this.addFolder(staged.slice(0, staged.lastIndexOf('/')));
      this.uploads.set(staged, upload);
      return;
    }
    // The job sees this mode, and may return it.
    this.addFolder(staged, name && found.mode && this.#platform !== 'win32' ? found.mode | 0o700 : undefined);
    const entries = this.#disk.wholeListing(path);
    if (entries === null) parcel.fault ??= `${path} cannot be read. Check that you may open it.`;
    for (const entry of entries ?? []) {
      this.#copy(
        entry,
        `${staged}/${entry.name}`,
        name ? `${name}/${entry.name}` : entry.name,
        parcel,
        isWritable,
        true,
      );
    }
  }
}

interface Collision {
  first: Arrival;
  second: Arrival;
}

type ByName = Map<string, Arrival>;

/** A folder of defaults and a file that replaces one of them, which HTCondor lays over each other in the order given. */
export const isLayering = ({ first, second }: Collision): boolean =>
  first.name === second.name && first.kind === second.kind && (first.isInFolder || second.isInFolder);

/** Finds inputs that would replace each other in a job's working folder, which on Windows ignores letter case. */
export class Collisions {
  readonly #indexes = new Map<string, { byName: ByName; collisions: Collision[] }>();

  among(parcels: readonly Parcel[]): Collision[] {
    // The large parcels that every job of a sweep shares are indexed once, not once per job.
    const { large = [], small = [] } = Object.groupBy(parcels, ({ arrivals }) =>
      arrivals.length > 50 ? 'large' : 'small',
    );
    const { byName, collisions } = remembered(this.#indexes, large.map(({ listed }) => listed).join(), () => {
      const seen: ByName = new Map();
      return { byName: seen, collisions: this.#add(large, seen) };
    });
    return [...collisions, ...this.#add(small, new Map(), byName)];
  }

  #add(parcels: readonly Parcel[], seen: ByName, others?: ByName): Collision[] {
    return parcels
      .flatMap(({ arrivals }) => arrivals)
      .flatMap((second) => {
        const key = second.name.toLowerCase();
        const first = seen.get(key) ?? others?.get(key);
        seen.set(key, second);
        const merges = first?.kind === 'folder' && second.kind === 'folder';
        return first && !merges && first.source !== second.source ? { first, second } : [];
      });
  }
}

export function collisionInWords({ first, second }: Collision, isMeant: boolean): string {
  const both = `${first.source} and ${second.source}`;
  if (isMeant) return `${both} both arrive as "${first.name}". The job gets the one that is listed later.`;
  const why =
    first.name === second.name
      ? `would both arrive in the job's folder as "${first.name}"`
      : `would arrive as "${first.name}" and "${second.name}", which are one name on Windows`;
  return `${both} ${why}, so one would replace the other. Rename one, or send it inside a folder.`;
}
