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
