import type { Mapping } from '../api/connections.ts';
import type { ExpandedJob } from '../submit/expand.ts';
import type { JobFiles } from '../submit/job-files.ts';
import { isAbsolute } from '../submit/paths.ts';
import { mapped } from './mappings.ts';
import type { PlannedJob } from './plan.ts';
import type { Planner } from './planner.ts';

/** Gives the paths of a job that transfers no files the names that they have on the access point. */
export function mapPaths(
  planner: Planner,
  job: ExpandedJob,
  { folder, executable, stdin, stdout, stderr, log }: JobFiles,
  { values }: PlannedJob,
  mappings: readonly Mapping[],
): void {
  const { platform, submitter } = planner.world;
  const program = executable?.sent ? executable : undefined;
  // Such a path is already one of the access point's, though Windows would look for it on the current drive.
  const isTheirs = (command: string): boolean => platform === 'win32' && /^\/(?!\/)/.test(values[command] ?? '');
  const startsInTheirs = isTheirs('initialdir');
  const followsTheirs = (command: string): boolean => startsInTheirs && !isAbsolute(values[command] ?? '');
  for (const file of [{ command: 'initialdir', path: folder }, program, stdin, stdout, stderr, log]) {
    if (!file?.path || isTheirs(file.command) || (file !== program && followsTheirs(file.command))) continue;
    // The access point minds letter case where Windows does not.
    const shared = mapped(file.path, mappings, platform) && mapped(planner.folder(file.path), mappings, platform);
    if (shared) values[file.command] = shared.remote;
    else if (submitter.opSys !== 'WINDOWS' && /^(?:[a-z]:|\\\\)/i.test(values[file.command] ?? '')) {
      const message = `This job transfers no files, and the access point cannot open ${file.path}. In Settings, add its folder to the connection's shared storage, or remove should_transfer_files = NO.`;
      planner.refuse(job, 'unmapped-path', 'should_transfer_files', message);
    }
  }
}
