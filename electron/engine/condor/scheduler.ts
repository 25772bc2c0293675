import type { Connection } from '../../../core/api/connections.ts';

/** The tools that talk to a scheduler, and the option that names it. */
const NAMING_OPTIONS: Readonly<Record<string, string>> = {
  condor_submit: '-name',
  condor_q: '-name',
  condor_history: '-name',
  condor_hold: '-name',
  condor_release: '-name',
  condor_rm: '-name',
  condor_qedit: '-name',
  condor_tail: '-name',
  condor_vacate_job: '-name',
  condor_transfer_data: '-name',
  condor_store_cred: '-n',
};

/** What goes before a tool's other arguments, so that it reaches the connection's scheduler. */
export function schedulerArguments({ scheduler }: Connection, tool: string): string[] {
  const option = NAMING_OPTIONS[tool];
  return scheduler && option ? [option, scheduler] : [];
}
