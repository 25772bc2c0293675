import { PerchError } from '../../../../core/errors.ts';
import { LeftStore } from '../../store/left-results.ts';
import { commit, type Context } from '../step/context.ts';
import { transferAll } from '../../transport/transfer-all.ts';
import { Courier } from './courier.ts';
import { deliverAll } from './fetch.ts';
import { jobsWith, missingFolderOf } from './relocate.ts';
import { folderMoved, removeRoot } from '../step/root.ts';

/** For a submission whose jobs have all ended. Results that wait keep its folder, less the inputs and what is home. */
export async function removeRootIfFetched({ database, session: { transport }, record }: Context): Promise<void> {
  const waiting = new LeftStore(database, record.id).files().map(({ result }) => result.origin);
  if (!waiting.length) return removeRoot(transport, record.root);
  const needed = new Set(
    waiting.flatMap((path) => path.split('/').map((_, end, parts) => parts.slice(0, end + 1).join('/'))),
  );
  const prune = async (folder: string): Promise<void> =>
    transferAll((await transport.list(folder)) ?? [], async ({ name, kind }) => {
      const path = `${folder}/${name}`;
      if (!needed.has(path)) await transport.remove(path);
      else if (kind === 'folder') await prune(path);
    });
  // What stays behind only takes up room.
  await Promise.allSettled([transport.remove(`${record.root}/in`), prune(`${record.root}/out`)]);
}

export async function fetchLeft(context: Context, ids: number[] | undefined): Promise<void> {
  const { database, record, jobs } = context;
  const store = new LeftStore(database, record.id);
  const idOf = new Map(store.files(ids).map(({ id, result }) => [result, id]));
  const missing = missingFolderOf(record, jobsWith([...idOf.keys()], jobs, record.id));
  if (missing) throw folderMoved(record, missing);
  const failures = await deliverAll(context, new Courier(context), [...idOf.keys()], (result) =>
    commit(context, () => store.forget(idOf.get(result)!)),
  );
  const [failure] = failures.values();
  if (failure?.code === 'file-missing') {
    throw new PerchError('result-gone', `${failure.message} If it is gone for good, delete it from the list.`);
  }
  if (failure) throw failure;
}

export async function discardLeft(context: Context, ids: number[] | undefined): Promise<void> {
  const store = new LeftStore(context.database, context.record.id);
  const courier = new Courier(context);
  await transferAll(store.files(ids), async ({ id, result }) => {
    await context.session.transport.remove(result.origin);
    courier.discard(result);
    commit(context, () => store.forget(id));
  });
}
