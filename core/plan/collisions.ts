import type { Arrival, Parcel } from './staging.ts';

export interface Collision {
  first: Arrival;
  second: Arrival;
}

type ByName = Map<string, Arrival>;

/** Finds inputs that would replace each other in a job's working folder, which on Windows ignores letter case. */
export class Collisions {
  readonly #indexes = new Map<Parcel, { byName: ByName; collision?: Collision }>();

  among(parcels: readonly Parcel[]): Collision | undefined {
    if (!parcels.length) return undefined;
    // A large folder that every job of a sweep shares is indexed once, not once per job.
    const largest = parcels.reduce((a, b) => (b.arrivals.length > a.arrivals.length ? b : a));
    const { byName, collision } = this.#indexOf(largest);
    const rest = parcels.filter((parcel) => parcel !== largest).flatMap((parcel) => parcel.arrivals);
    return collision ?? this.#add(rest, new Map(), byName);
  }

  #indexOf(parcel: Parcel): { byName: ByName; collision?: Collision } {
    if (!this.#indexes.has(parcel)) {
      const byName: ByName = new Map();
      this.#indexes.set(parcel, { byName, collision: this.#add(parcel.arrivals, byName) });
    }
    return this.#indexes.get(parcel)!;
  }

  #add(arrivals: readonly Arrival[], seen: ByName, others?: ByName): Collision | undefined {
    for (const second of arrivals) {
      const key = second.name.toLowerCase();
      const first = seen.get(key) ?? others?.get(key);
      const merges = first?.kind === 'folder' && second.kind === 'folder';
      if (first && !merges && first.source !== second.source) return { first, second };
      seen.set(key, second);
    }
    return undefined;
  }
}

export function collisionInWords({ first, second }: Collision): string {
  const why =
    first.name === second.name
      ? `would both arrive in the job's folder as "${first.name}"`
      : `would arrive as "${first.name}" and "${second.name}", which are one name on Windows`;
  return `${first.source} and ${second.source} ${why}, so one would replace the other. Rename one, or send it inside a folder.`;
}
