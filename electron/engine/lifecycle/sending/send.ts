import { toFailure, type Failure } from '../../../../core/errors.ts';
import type { Plan } from '../../../../core/plan/plan.ts';
import { stopIfCancelled } from '../../transport/failures.ts';
import { commit, type Context } from '../step/context.ts';
import { runGuarded } from './guard.ts';
import { condorSubmit } from './launcher.ts';
import { makeFolders, SUBMIT_FILE } from '../step/root.ts';
import { declareNotSent, declareUnknown, settle } from './settle.ts';
import { upload } from './upload.ts';

const STOPPED: Failure = {
  code: 'cancelled',
  message: 'Sending was stopped, and no job reached the pool. Retry carries on from where it got to.',
};

/** Takes a stored plan to `submitted` or `not-sent`, or else to `unknown` when the line is cut at the last step. */
export async function send(context: Context, plan: Plan, submitText: string): Promise<void> {
  const { session, submissions, record } = context;
  try {
    await makeFolders(context, plan.folders);
    await upload(context, plan.uploads);
    await session.transport.write(`${record.root}/${SUBMIT_FILE}`, submitText);
    stopIfCancelled(context.lease.signal);
    commit(context, () => submissions.markLaunched(record.id));
  } catch (error) {
    const failure = toFailure(error);
    return declareNotSent(context, failure.code === 'cancelled' ? STOPPED : failure);
  }
  try {
    const outcome = await runGuarded(session, record.root, condorSubmit);
    await settle({ ...context, record: submissions.find(record.id)! }, condorSubmit, outcome);
  } catch (error) {
    declareUnknown(context, error);
  }
}
