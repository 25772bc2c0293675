// On a full disk HTCondor can write neither results nor the event log, so jobs would seem to run for ever.
import { PerchError, toFailure } from '../../../../core/errors.ts';
import { perSession, type Context } from '../step/context.ts';
import { mayBeFull } from '../sending/input-store.ts';
import { reconcile } from './reconcile.ts';

const NO_ROOM = 'access-point-full';
const PROBE_PAUSE_MS = 60_000;
/** More than a file system keeps in a file's own entry. */
const PROBE_BYTES = 4096;

/** When each submission's folder was last found to have room. */
const probed = perSession<number, number>();

async function hasRoom({ session: { transport }, record }: Context): Promise<boolean> {
  const probe = `${record.root}/room`;
  try {
    await transport.write(probe, 'x'.repeat(PROBE_BYTES));
    return true;
  } catch (error) {
    if (transport.kind === 'ssh' ? mayBeFull(error) : toFailure(error).code === 'disk-full') return false;
    throw error;
  } finally {
    await transport.remove(probe).catch(() => {});
  }
}

/** Throws while the submission's folder has no room. The scheduler is asked when that begins, and when it ends. */
export async function requireRoom(context: Context): Promise<void> {
  const { session, record } = context;
  const times = probed(session);
  const wasFull = record.failure?.code === NO_ROOM;
  if (!wasFull && Date.now() - (times.get(record.id) ?? 0) < PROBE_PAUSE_MS) return;

  const isFull = !(await hasRoom(context));
  if (isFull !== wasFull) await reconcile(context).catch(() => {});
  if (!isFull) return void times.set(record.id, Date.now());
  throw new PerchError(
    NO_ROOM,
    `The disk or your quota on ${context.session.place} is full, so HTCondor can’t save these jobs’ results or report on them. Free some space there, then release any jobs that were held.`,
    `Perch could not write a small file in ${record.root}.`,
  );
}
