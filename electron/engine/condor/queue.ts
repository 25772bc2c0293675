import type { JobAction } from '../../../core/study/hold-facts.ts';
import type { JobState } from '../../../core/study/submission.ts';
import type { Session } from './session.ts';

const attributes = [
  'ClusterId,ProcId,JobStatus,QDate,JobBatchName,Cmd,Args,Arguments,PerchToken,RemoteHost,LastRemoteHost,NumJobStarts',
  'JobCurrentStartDate,EnteredCurrentStatus,ExitBySignal,ExitCode,ExitSignal,HoldReason,HoldReasonCode,HoldReasonSubCode',
  'JobCurrentStartExecutingDate,TotalSubmitProcs,ServerTime',
].join();

/** A job as the scheduler has it. Times are seconds. */
export interface QueuedJob {
  ClusterId: number;
  ProcId: number;
  JobStatus: number;
  QDate: number;
  EnteredCurrentStatus: number;
  JobBatchName?: string;
  Cmd?: string;
  Args?: string;
  Arguments?: string;
  PerchToken?: string;
  RemoteHost?: string;
  LastRemoteHost?: string;
  NumJobStarts?: number;
  JobCurrentStartDate?: number;
  JobCurrentStartExecutingDate?: number;
  /** The jobs in its cluster. */
  TotalSubmitProcs?: number;
  ServerTime?: number;
  ExitBySignal?: boolean;
  ExitCode?: number;
  ExitSignal?: number;
  HoldReason?: string;
  HoldReasonCode?: number;
  HoldReasonSubCode?: number;
}

export async function askScheduler(
  session: Session,
  tool: 'condor_q' | 'condor_history',
  args: readonly string[],
): Promise<QueuedJob[]> {
  const { stdout } = await session.condor(tool, [...args, '-json', '-attributes', attributes]);
  // With no jobs, condor_q prints nothing at all.
  return JSON.parse(stdout.trim() || '[]');
}

export function stateOf({ JobStatus, ExitBySignal, ExitCode }: QueuedJob, successCodes: number[] = [0]): JobState {
  if (JobStatus === 4) return !ExitBySignal && successCodes.includes(ExitCode ?? NaN) ? 'succeeded' : 'failed';
  return ({ 1: 'idle', 3: 'removed', 5: 'held' } as const)[JobStatus as 1] ?? 'running';
}

export const machineOf = (slot: string | undefined): string | null => slot?.split('@').at(-1) ?? null;

const TOOLS: Record<JobAction, string> = { hold: 'condor_hold', release: 'condor_release', remove: 'condor_rm' };

/** Gives the jobs that the scheduler says it changed. A ProcId of -1 is what feeds a gradual sweep. */
export async function actOnQueue(
  session: Session,
  action: JobAction,
  constraints: readonly string[],
  reason?: string,
): Promise<{ cluster: number; procId: number }[]> {
  let answers = '';
  for (const constraint of constraints) {
    const args = ['-long', ...(reason ? ['-reason', reason] : []), '-constraint', constraint];
    const result = await session.condor(TOOLS[action], args, { expect: [0, 1] });
    const matchedNone = /Couldn't find\/\w+ all jobs matching/.test(result.stderr + result.stdout);
    if (result.status && !matchedNone) throw session.explain(TOOLS[action], result);
    answers += result.stdout;
  }
  return Array.from(answers.matchAll(/^(?:job|cluster)_(\d+)(?:_(\d+))? = 1\s*$/gm), ([, cluster, procId = -1]) => ({
    cluster: Number(cluster),
    procId: Number(procId),
  }));
}
