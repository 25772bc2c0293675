import { stat } from 'node:fs/promises';
import type { Connection, Mapping } from '../../../../core/connection.ts';
import { mapped } from '../../../../core/study/plan/mappings.ts';
import type { Upload } from '../../../../core/study/plan/plan.ts';
import { unlessLost } from '../../transport/failures.ts';
import { transferAll, type Transport } from '../../transport/transport.ts';
import { platform } from '../../workspace/world.ts';
import type { Context } from '../step/context.ts';
import { ProgressMeter } from '../step/progress-meter.ts';
import { confirmCopy, type Input } from './input-version.ts';

const FILES_PER_COMMAND = 200;
/** Keeps the progress bar moving. */
const BYTES_PER_COMMAND = 256 * 2 ** 20;

/** Both read three lines for each file (a mode or "link", from, to) and answer with one: "+" where it worked. */
const POSIX_SCRIPT = [
  'while IFS= read -r how && IFS= read -r from && IFS= read -r to',
  'do if [ "$how" = link ]; then [ -r "$from" ] && ln -s -- "$from" "$to"; else cp -- "$from" "$to" && chmod "$how" "$to"; fi && echo + || echo -',
  'done',
].join('; ');
const WINDOWS_SCRIPT = [
  '$in=[IO.StreamReader]::new([Console]::OpenStandardInput())',
  "while($in.ReadLine()){try{[IO.File]::Copy($in.ReadLine(),$in.ReadLine());'+'}catch{'-'}}",
].join(';');

interface Item extends Upload {
  input: Input;
  /** Where it goes on the access point. */
  path: string;
}

/** A wrong mapping, or a change that has yet to reach the server, must not give a job another file. */
export async function looksTheSame(transport: Transport, local: string, remote: string): Promise<boolean> {
  const [here, there] = await Promise.all([
    stat(local).catch(() => undefined),
    transport.stat(remote).catch(unlessLost),
  ]);
  if (!here || there?.kind !== 'file') return false;
  return here.size === there.bytes && Math.abs(here.mtimeMs - there.modifiedMs) <= 1000;
}

/** Where the access point has this very file, and whether it need not even be copied from there. */
export async function onSharedStorage(
  transport: Transport,
  connection: Connection,
  { from, program, isWritable, isFilled }: Upload,
): Promise<Mapping | undefined> {
  const shared = connection.kind === 'ssh' ? mapped(from, connection.mappings ?? [], platform) : undefined;
  if (!shared || !(await looksTheSame(transport, from, shared.remote))) return undefined;
  // A program is always copied, since it needs a mode of its own, and so is a deck, which moves.
  return {
    ...shared,
    inPlace: shared.inPlace && !program && !isWritable && !isFilled && transport.platform === 'posix',
  };
}

function batchesOf<Each extends Item>(items: Each[]): { items: Each[]; bytes: number }[] {
  const batches: { items: Each[]; bytes: number }[] = [];
  for (const item of items) {
    const last = batches.at(-1);
    if (!last || last.items.length >= FILES_PER_COMMAND || last.bytes + item.input.bytes > BYTES_PER_COMMAND) {
      batches.push({ items: [], bytes: 0 });
    }
    batches.at(-1)!.items.push(item);
    batches.at(-1)!.bytes += item.input.bytes;
  }
  return batches;
}

/** Has the access point take inputs from shared storage by itself. Those that it could take leave `waiting`. */
export async function placeShared<Each extends Item>(context: Context, waiting: Set<Each>): Promise<void> {
  const { session, record, host, lease } = context;
  const { transport } = session;
  if (record.connection.kind !== 'ssh' || !record.connection.mappings?.length) return;

  const orders = new Map<Each, string>();
  await transferAll([...waiting], async (item) => {
    const shared = await onSharedStorage(transport, record.connection, item);
    if (!shared || /[\r\n]/.test(shared.remote + item.path)) return;
    const how = shared.inPlace ? 'link' : item.input.mode.toString(8);
    orders.set(item, `${how}\n${shared.remote}\n${item.path}\n`);
  });

  const batches = batchesOf([...orders.keys()]);
  const total = batches.reduce((sum, { bytes }) => sum + bytes, 0);
  const meter = new ProgressMeter(host, record.id, 'up', total);
  const [program, ...args] =
    transport.platform === 'posix'
      ? ['sh', '-c', POSIX_SCRIPT]
      : ['powershell', '-NoProfile', '-NonInteractive', '-InputFormat', 'None', '-Command', WINDOWS_SCRIPT];
  for (const { items, bytes } of batches) {
    await meter.measure(bytes, async () => {
      const stdin = items.map((item) => orders.get(item)).join('');
      const answers = (await transport.run(program, args, { stdin, signal: lease.signal })).stdout.split(/\r?\n/);
      await transferAll([...items.entries()], async ([place, item]) => {
        // An upload must find neither half a copy, nor a link to the user's own file.
        if (answers[place] !== '+') return transport.remove(item.path);
        await confirmCopy(transport, item.input, item.path, lease.signal);
        waiting.delete(item);
      });
    });
  }
}
