import { RerunStore } from '../../store/rerun-store.ts';
import { commit, type Context } from '../step/context.ts';

/** Keeps the command line within what Windows allows. */
const JOBS_AT_ONCE = 500;

/** Removes held jobs once the pool has their reruns. Removing twice does no harm, so a crash only delays it. */
export async function removeReplaced(context: Context): Promise<void> {
  const { database, session, record } = context;
  const reruns = new RerunStore(database);
  const due = reruns.removalsDue(record.id);
  for (let start = 0; start < due.length; start += JOBS_AT_ONCE) {
    const procs = due.slice(start, start + JOBS_AT_ONCE);
    const constraint = `PerchToken == "${record.token}" && member(ProcId, {${procs.join(',')}})`;
    const args = ['-reason', 'Resubmitted', '-constraint', constraint];
    const result = await session.condor('condor_rm', args, { expect: [0, 1] });
    const wereGone = /Couldn't find\/remove all jobs matching/.test(result.stderr + result.stdout);
    if (result.status && !wereGone) throw session.explain('condor_rm', result);
    commit(context, () => reruns.markRemoved(record.id, procs));
  }
}
