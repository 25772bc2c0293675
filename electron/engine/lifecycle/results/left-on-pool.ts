import { rm } from 'node:fs/promises';
import type { Database } from 'better-sqlite3';
import type { ResultCalls } from '../../../../core/api/results.ts';
import { PerchError } from '../../../../core/errors.ts';
import { LeftStore } from '../../store/left-results.ts';
import { commit, type Context } from '../step/context.ts';
import { transferAll } from '../../transport/transfer-all.ts';
import { Courier } from './courier.ts';
import { deliverAll } from './fetch.ts';
import { partialFor } from './partial.ts';
import { removeRoot } from '../step/root.ts';
import type { Tracker } from '../step/tracker.ts';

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

async function fetchLeft(context: Context, ids: number[] | undefined): Promise<void> {
  const store = new LeftStore(context.database, context.record.id);
  const idOf = new Map(store.files(ids).map(({ id, result }) => [result, id]));
  const failures = await deliverAll(context, new Courier(context), [...idOf.keys()], (result) =>
    commit(context, () => store.forget(idOf.get(result)!)),
  );
  const [failure] = failures.values();
  if (failure?.code === 'file-missing') {
    throw new PerchError('result-gone', `${failure.message} If it is gone for good, delete it from the list.`);
  }
  if (failure) throw failure;
}

async function discardLeft(context: Context, ids: number[] | undefined): Promise<void> {
  const store = new LeftStore(context.database, context.record.id);
  await transferAll(store.files(ids), async ({ id, result }) => {
    await context.session.transport.remove(result.origin);
    await rm(partialFor(result), { force: true }).catch(() => {});
    commit(context, () => store.forget(id));
  });
}

/** The results that wait on the access point. */
export function leftResultCalls(database: Database, tracker: Tracker): ResultCalls {
  const storeOf = (id: number): LeftStore => new LeftStore(database, tracker.history.record(id).id);
  const andTidy = (id: number, step: (context: Context) => Promise<void>): Promise<void> =>
    tracker.act(id, async (context) => {
      await step(context);
      if (context.record.state === 'finished') await removeRootIfFetched(context);
    });
  return {
    countLeftResults: async (submission) => storeOf(submission).tally(),
    listLeftResults: async ({ submission, offset, limit }) => storeOf(submission).page(offset, limit),
    fetchLeftResults: ({ submission, ids }) => andTidy(submission, (context) => fetchLeft(context, ids)),
    discardLeftResults: ({ submission, ids }) => andTidy(submission, (context) => discardLeft(context, ids)),
  };
}
