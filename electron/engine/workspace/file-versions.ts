// Tells from a file's size and times whether it is still the same, so that it need not be read again.
import { statSync, type BigIntStats } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { keepRecent } from '../../../core/remember.ts';

export function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The time of the last change gives away an edit even where the modified time was put back. */
export const versionStamp = (stats: BigIntStats | undefined): string =>
  stats ? [stats.size, stats.mtimeNs, stats.ctimeNs, stats.ino].join() : 'none';

/** For how long a further edit could leave its times as they are. FAT's clock ticks every two seconds. */
function unsettledMs({ mtimeNs, ctimeNs }: BigIntStats): number {
  const waits = [mtimeNs, ctimeNs].map((time) => {
    const tickMs = time % 1_000_000_000n ? 20 : 2000;
    const ageMs = Date.now() - Number(time / 1_000_000n);
    return Math.abs(ageMs) < tickMs ? tickMs - ageMs : 0;
  });
  return Math.max(...waits);
}

/** Whether any further edit would change its stamp. */
export const isSettled = (stats: BigIntStats): boolean => !unsettledMs(stats);

export async function untilSettled(stats: BigIntStats): Promise<void> {
  if (!isSettled(stats)) await sleep(unsettledMs(stats));
}

/** `read`, done once for each version of the `most` files that were last asked for. */
export function oncePerVersion<Found>(
  most: number,
  read: (path: string, stats: BigIntStats) => Promise<Found>,
): (path: string, stats: BigIntStats) => Promise<Found> {
  const known = new Map<string, { stamp: string; reading: Promise<Found> }>();
  return (path, stats) => {
    const [stamp, before] = [versionStamp(stats), known.get(path)];
    const entry =
      before?.stamp === stamp ? before : { stamp, reading: untilSettled(stats).then(() => read(path, stats)) };
    return keepRecent(known, path, entry, most).reading.catch((error: unknown) => {
      known.delete(path);
      throw error;
    });
  };
}
