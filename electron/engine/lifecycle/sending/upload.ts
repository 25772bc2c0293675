import type { Upload } from '../../../../core/study/plan/plan.ts';
import type { InputVersion } from '../../store/kept-inputs.ts';
import { stopIfCancelled } from '../../transport/failures.ts';
import type { Context } from '../step/context.ts';
import { transferAll } from '../../transport/transport.ts';
import { patiently } from '../../workspace/in-use.ts';
import { InputStore, LARGE_BYTES, mayBeFull } from './input-store.ts';
import { confirmCopy, identify, type Input } from './input-version.ts';
import { largeAmong, makeRoomElsewhere } from './large-inputs.ts';
import { placesOf } from '../step/places.ts';
import { ProgressMeter } from '../step/progress-meter.ts';
import { placeShared } from './shared-inputs.ts';

/** A smaller file is sent in less time than it takes to ask for it. */
const WORTH_KEEPING_BYTES = 16 * 1024;
/** Many small files at once hide the round trips. Few large ones leave little half sent when the line is cut. */
const SMALL_AT_ONCE = 128;
const LARGE_AT_ONCE = 2;

interface Item extends Upload {
  input: Input;
  path: string;
}

/** Puts inputs in the submission's folder, where none of them is yet. */
export async function upload(context: Context, uploads: Upload[]): Promise<void> {
  const { session, record, host, lease } = context;
  const { transport } = session;
  const waiting = new Set<Item>();
  const describe = async (each: Upload): Promise<void> => {
    const input = await identify(each);
    waiting.add({ ...each, bytes: input.bytes, input, path: `${record.root}/${each.to}` });
  };
  await transferAll(uploads, describe, SMALL_AT_ONCE);
  const places = placesOf(context.database, session, record.connection);
  const moveOut = async (large: Item[]): Promise<void> => {
    for (const [item, path] of await makeRoomElsewhere(context, places, large)) item.path = path;
  };
  const moved = await largeAmong([...waiting], places, session, record.connection);
  await moveOut(moved);
  await placeShared(context, waiting);
  // Those that were to be read in place, and could not be after all.
  await moveOut(await largeAmong([...waiting.difference(new Set(moved))], places, session));

  // A deck is filled afresh each time.
  const filled = new Set(uploads.flatMap(({ from, isFilled }) => (isFilled ? from : [])));
  const isKept = ({ bytes, source }: InputVersion): boolean =>
    transport.kind === 'ssh' && bytes >= WORTH_KEEPING_BYTES && !filled.has(source);
  const inputs = [...waiting].map(({ input }) => input);
  const store = new InputStore(context, places);
  if (inputs.some(isKept)) await store.open(inputs, inputs.filter(isKept));

  const sendWaiting = async (): Promise<void> => {
    const total = [...waiting].reduce((sum, { input }) => sum + input.bytes, 0);
    const meter = new ProgressMeter(host, record.id, 'up', total);
    const send = async (item: Item): Promise<void> => {
      const { input, path } = item;
      stopIfCancelled(lease.signal);
      const put = async (onProgress: (bytesDone: number) => void): Promise<void> => {
        const options = { mode: input.mode, signal: lease.signal, onProgress };
        if (isKept(input) && !item.isWritable) return store.place(input, path, options);
        await transport.put(input.source, path, options);
        await confirmCopy(transport, input, path, lease.signal);
      };
      await meter.measure(input.bytes, (onProgress) => patiently(() => put(onProgress)));
      waiting.delete(item);
    };
    // A file that goes to several places is sent for the first, and is in the store for the rest.
    const copies = [...Map.groupBy(waiting, ({ input }) => input.version).values()];
    const { large = [], small = [] } = Object.groupBy(copies, ([first]) =>
      first!.input.bytes >= LARGE_BYTES ? 'large' : 'small',
    );
    try {
      await transferAll(small, ([first]) => send(first!), SMALL_AT_ONCE);
      await transferAll(large, ([first]) => send(first!), LARGE_AT_ONCE);
      store.save();
      await transferAll([...waiting], send, SMALL_AT_ONCE);
    } finally {
      store.save();
    }
  };

  try {
    await sendWaiting();
  } catch (error) {
    // What is kept only to save time gives way to what is needed now.
    if (!mayBeFull(error) || !(await store.evict(inputs, Infinity))) throw error;
    await sendWaiting();
  }
}
