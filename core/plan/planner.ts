import type { Diagnostic } from '../diagnostic.ts';
import type { ExpandedJob } from '../submit/expand.ts';
import { Lookup } from '../submit/lookup.ts';
import { basename, dirname, join } from '../submit/paths.ts';
import type { World } from '../submit/world.ts';
import { Collisions } from './collisions.ts';
import { ROOT_MARK, type Delivery, type PlanOptions } from './plan.ts';
import { Staging, type Parcel } from './staging.ts';

export const fromRoot = (staged: string): string => `${ROOT_MARK}/${staged}`;

/** From out/INDEX, where a job's relative paths start. */
export const fromJobFolder = (staged: string): string => `../../${staged}`;

/** What the jobs of one plan share while it is being made. */
export class Planner {
  readonly world: World;
  readonly disk: Lookup;
  readonly staging: Staging;
  readonly collisions: Collisions = new Collisions();
  readonly logs: Map<string, Delivery> = new Map();
  readonly variantParcels: Map<string, Parcel | undefined> = new Map();
  readonly #diagnostics = new Map<string, Diagnostic>();

  constructor(world: World, options: PlanOptions) {
    this.world = world;
    this.disk = new Lookup(world);
    this.staging = new Staging(this.disk, world.platform, options.sourceOf);
  }

  get diagnostics(): Diagnostic[] {
    return [...this.#diagnostics.values()];
  }

  /** A fault that many jobs share is reported for the first of them. */
  refuse(job: ExpandedJob, rule: string, command: string, message: string): void {
    const { line, range } = job.source(command) ?? job.queue;
    const key = `${rule} ${line}`;
    if (!this.#diagnostics.has(key))
      this.#diagnostics.set(key, { rule, severity: 'error', message, line, range, command });
  }

  /** A folder as the disk spells it, so that results never go to a twin that differs only in letter case. */
  folder(path: string): string {
    const found = this.disk.stat(path);
    const isNew = found === null && dirname(path, this.world.platform) !== path;
    return isNew ? this.destination(path) : (found?.path ?? path);
  }

  destination(path: string): string {
    const { platform } = this.world;
    return join(this.folder(dirname(path, platform)), basename(path, platform), platform);
  }
}
