import { createHash, hash } from 'node:crypto';
import { createReadStream, type BigIntStats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Upload } from '../../../../core/study/plan/plan.ts';
import type { InputVersion } from '../../store/kept-inputs.ts';
import { changedMeanwhile, explainFor } from '../../transport/failures.ts';
import { LocalTransport } from '../../transport/local.ts';
import { COMPARE_THERE_BYTES, digestOf } from '../../transport/remote-files.ts';
import type { Transport } from '../../transport/transport.ts';
import { untilSettled } from '../../workspace/file-versions.ts';

const statOf = (path: string): Promise<BigIntStats> => stat(path, { bigint: true }).catch(explainFor(path));

export interface Input extends InputVersion {
  /** Changes when the file is plainly written to, but not when OneDrive, a backup or a scanner only marks it. */
  written: string;
}

const writingOf = ({ size, mtimeNs, ino }: BigIntStats): string => [size, mtimeNs, ino].join();

/** The time of the last change gives away an edit even where the modified time was put back. */
function versionOf(source: string, mode: number, { size, mtimeNs, ctimeNs, ino }: BigIntStats): string {
  return hash('sha256', [hostname(), source, mode, size, mtimeNs, ctimeNs, ino].join('\0')).slice(0, 32);
}

/** Returns once any further edit would make another version. */
export async function identify({ from: source, program }: Upload): Promise<Input> {
  const stats = await statOf(source);
  await untilSettled(stats);
  // Windows has no modes to keep.
  const own = process.platform === 'win32' ? 0o644 : Number(stats.mode & 0o777n);
  const mode = program ? own | 0o500 : own;
  const version = versionOf(source, mode, stats);
  return { source, mode, version, written: writingOf(stats), name: basename(source), bytes: Number(stats.size) };
}

export async function requireUnwritten({ source, written }: Input): Promise<BigIntStats> {
  const stats = await statOf(source);
  if (writingOf(stats) !== written) throw changedMeanwhile(source);
  return stats;
}

/** Compares by SHA-256, worked out on each side at once. Undefined where the access point can't. */
export async function hasSameContent(
  transport: Transport,
  input: Input,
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
  await requireUnwritten(input);
  return there.status === 0 ? there.stdout.includes((here.read() as Buffer).toString('hex')) : undefined;
}

/**
 * Makes sure that `path` has got a true copy, and gives the version that it is a copy of. Reading an online-only file
 * leaves the same trace as an edit that puts the modified time back, so only the bytes tell the two apart.
 */
export async function confirmCopy(
  transport: Transport,
  input: Input,
  path: string,
  signal: AbortSignal,
): Promise<string> {
  const stats = await requireUnwritten(input);
  const version = versionOf(input.source, input.mode, stats);
  if (version === input.version) return version;
  await untilSettled(stats);
  const isTrue =
    (input.bytes >= COMPARE_THERE_BYTES ? await hasSameContent(transport, input, path, signal) : undefined) ??
    (await digestOf(transport, path)) === (await digestOf(new LocalTransport(), input.source));
  if (!isTrue) throw changedMeanwhile(input.source);
  return version;
}
