import { listTree } from '../transport/remote-files.ts';
import type { Transport } from '../transport/transport.ts';

async function addUp(transport: Transport, path: string): Promise<number> {
  const entry = await transport.stat(path);
  const entries = entry?.kind === 'folder' ? await listTree(transport, path) : [entry];
  return entries.reduce((sum, each) => sum + (each?.kind === 'file' ? each.bytes : 0), 0);
}

/** The bytes under each path. Where `du` counts, a file with several names goes to the first path that holds it. */
export async function sizesOf(transport: Transport, paths: string[]): Promise<Map<string, number>> {
  if (transport.platform === 'posix' && paths.length) {
    // A job's files come and go while it counts, so its status says nothing.
    const { stdout } = await transport.run('xargs', ['-0', 'du', '-sk'], { stdin: paths.join('\0') });
    const lines = [...stdout.matchAll(/^(\d+)\t(.*)$/gm)];
    return new Map(lines.map(([, kilobytes, path]) => [path!, Number(kilobytes) * 1024]));
  }
  return new Map(await Promise.all(paths.map(async (path) => [path, await addUp(transport, path)] as const)));
}

/** On the disk of the home folder over SSH. A local connection's folders can be on any disk. */
export async function freeBytes(transport: Transport): Promise<number | undefined> {
  if (transport.kind !== 'ssh' || transport.platform !== 'posix') return undefined;
  const kilobytes = /\s(\d+)\s+\d+%/.exec((await transport.run('df', ['-Pk', transport.home])).stdout)?.[1];
  return kilobytes === undefined ? undefined : Number(kilobytes) * 1024;
}
