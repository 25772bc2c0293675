import type { JobState } from '../../../core/api/submissions.ts';
import type { Session } from './session.ts';

const attributes = [
  'ClusterId,ProcId,JobStatus,QDate,JobBatchName,Cmd,Args,Arguments,PerchToken,RemoteHost,LastRemoteHost,NumJobStarts',
  'JobCurrentStartDate,EnteredCurrentStatus,ExitBySignal,ExitCode,ExitSignal,HoldReason,HoldReasonCode,HoldReasonSubCode',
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
