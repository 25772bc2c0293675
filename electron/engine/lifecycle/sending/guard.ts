import { schedulerArguments, type Session } from '../../condor/session.ts';
import { readRemoteText } from '../../transport/remote-files.ts';
import type { Launcher } from './launcher.ts';

// Whoever makes the folder `guard` decides a submission's fate: the sender by running condor_submit, whose outcome
// it leaves there, or a settler by making sure that it never runs.

export interface SubmitOutcome {
  status: number;
  /** Standard output and error together. */
  output: string;
}

/**
 * It outlives a cut line. The last line of the outcome is the status, and the rename makes it appear whole. The
 * outcome is printed too, since a full disk may have no room for it.
 */
const GUARDED_SUBMIT = [
  'trap "" HUP INT PIPE',
  'cd "$1" || exit 1',
  'mkdir guard 2>&1 || { test -d guard || printf "\\n1"; exit 1; }',
  'shift',
  'outcome=$("$@" 2>&1 </dev/null; printf "\\n%s" $?)',
  'printf %s "$outcome" >guard/partial && mv guard/partial guard/outcome',
  'printf %s "$outcome"',
].join('; ');

function parseOutcome(text: string = ''): SubmitOutcome | undefined {
  const parts = /^(.*)\n(-?\d+)$/s.exec(text);
  return parts ? { output: parts[1]!, status: Number(parts[2]) } : undefined;
}

/** Undefined where another had the guard, or the outcome did not come back. */
export async function runGuarded(
  session: Session,
  root: string,
  launcher: Launcher,
): Promise<SubmitOutcome | undefined> {
  const { transport } = session;
  const tool = session.toolPath(launcher.tool);
  const args = [...schedulerArguments(session.connection, launcher.tool), ...launcher.args(root)];
  if (transport.platform === 'posix') {
    return parseOutcome((await transport.run('/bin/sh', ['-c', GUARDED_SUBMIT, 'sh', root, tool, ...args])).stdout);
  }
  // Windows has no shell that can be counted on, so Perch takes the same steps itself.
  if (!(await claimGuard(session, root))) return undefined;
  const { status, stdout, stderr } = await transport.run(tool, args, { cwd: root });
  const outcome = `${stdout}\n${stderr}\n${status}`;
  // The copy on disk serves only a Perch that did not get the answer.
  await transport
    .write(`${root}/guard/partial`, outcome)
    .then(() => transport.rename(`${root}/guard/partial`, `${root}/guard/outcome`))
    .catch(() => {});
  return parseOutcome(outcome);
}

/** True when condor_submit had not started, and now never will. */
export function claimGuard({ transport }: Session, root: string): Promise<boolean> {
  return transport.makeFolder(`${root}/guard`);
}

/** Undefined until condor_submit has ended, or for good if the outcome could not be written. */
export async function readOutcome({ transport }: Session, root: string): Promise<SubmitOutcome | undefined> {
  return parseOutcome(await readRemoteText(transport, `${root}/guard/outcome`));
}
