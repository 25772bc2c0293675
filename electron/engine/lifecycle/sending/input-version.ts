import { createHash, hash } from 'node:crypto';
import { createReadStream, type BigIntStats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Upload } from '../../../../core/study/plan/plan.ts';
import type { InputVersion } from '../../store/kept-inputs.ts';
import { changedMeanwhile, explainFor } from '../../transport/failures.ts';
import type { Transport } from '../../transport/transport.ts';

const statOf = (path: string): Promise<BigIntStats> => stat(path, { bigint: true }).catch(explainFor(path));

/** The time of the last change gives away an edit even where the modified time was put back. */
function versionOf(source: string, mode: number, { size, mtimeNs, ctimeNs, ino }: BigIntStats): string {
  return hash('sha256', [hostname(), source, mode, size, mtimeNs, ctimeNs, ino].join('\0')).slice(0, 32);
}

/** How long a further edit could leave a file's times as they are. FAT's clock ticks every two seconds. */
function unsettledMs({ mtimeNs, ctimeNs }: Pick<BigIntStats, 'mtimeNs' | 'ctimeNs'>, now: number): number {
  const waits = [mtimeNs, ctimeNs].map((time) => {
    const tickMs = time % 1_000_000_000n ? 20 : 2000;
    const ageMs = now - Number(time / 1_000_000n);
    return Math.abs(ageMs) < tickMs ? tickMs - ageMs : 0;
  });
  return Math.max(...waits);
}

/** Returns once any further edit would make another version. */
export async function identify({ from: source, program }: Upload): Promise<InputVersion> {
  const stats = await statOf(source);
  const wait = unsettledMs(stats, Date.now());
  if (wait) await sleep(wait);
  // Windows has no modes to keep.
  const own = process.platform === 'win32' ? 0o644 : Number(stats.mode & 0o777n);
  const mode = program ? own | 0o500 : own;
  const version = versionOf(source, mode, stats);
  return { source, mode, version, name: basename(source), bytes: Number(stats.size) };
}

export async function requireUnchanged({ source, mode, version }: InputVersion): Promise<void> {
  if (versionOf(source, mode, await statOf(source)) !== version) throw changedMeanwhile(source);
}

/** Compares by SHA-256, worked out on each side at once. Undefined where the access point can't. */
export async function hasSameContent(
  transport: Transport,
  input: InputVersion,
  path: string,
  signal: AbortSignal,
): Promise<boolean | undefined> {
  if (transport.platform !== 'posix') return undefined;
  const here = createHash('sha256');
  const [there] = await Promise.all([
    transport.run('sha256sum', [path], { signal }),
    pipeline(createReadStream(input.source, { highWaterMark: 2 ** 20 }), here, { signal }).catch(
      explainFor(input.source),
    ),
  ]);
  await requireUnchanged(input);
  return there.status === 0 ? there.stdout.includes((here.read() as Buffer).toString('hex')) : undefined;
}
