import { remembered } from '../remember.ts';
import type { Arrival, Parcel } from './staging.ts';

export interface Collision {
  first: Arrival;
  second: Arrival;
}

type ByName = Map<string, Arrival>;

/** A folder of defaults and a file that replaces one of them, which HTCondor lays over each other in the order given. */
export const isLayering = ({ first, second }: Collision): boolean =>
  first.name === second.name && first.kind === second.kind && (first.isInFolder || second.isInFolder);

/** Finds inputs that would replace each other in a job's working folder, which on Windows ignores letter case. */
export class Collisions {
  readonly #indexes = new Map<Parcel, { byName: ByName; collisions: Collision[] }>();

  among(parcels: readonly Parcel[]): Collision[] {
    if (!parcels.length) return [];
    // A large folder that every job of a sweep shares is indexed once, not once per job.
    const largest = parcels.reduce((a, b) => (b.arrivals.length > a.arrivals.length ? b : a));
    const { byName, collisions } = remembered(this.#indexes, largest, () => {
      const seen: ByName = new Map();
      return { byName: seen, collisions: this.#add(largest.arrivals, seen) };
    });
    const rest = parcels.filter((parcel) => parcel !== largest).flatMap((parcel) => parcel.arrivals);
    return [...collisions, ...this.#add(rest, new Map(), byName)];
  }

  #add(arrivals: readonly Arrival[], seen: ByName, others?: ByName): Collision[] {
    return arrivals.flatMap((second) => {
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
