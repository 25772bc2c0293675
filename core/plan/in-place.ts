// A job that starts in a folder which the access point has itself, so that it needs no mirror.
import type { JobFile } from '../submit/job-ad/job-files.ts';
import { isAbsolute, relative } from '../submit/paths.ts';
import { mapped } from './mappings.ts';
import type { Draft, Planner } from './planner.ts';

/** What the access point calls a path of the user's computer. Undefined where the file's own words will do. */
function pathThere(
  planner: Planner,
  { job }: Draft,
  { command, written, path }: JobFile & { path: string },
): string | undefined {
  const { platform, submitter } = planner.world;
  const { remote, localRoot } = planner.options;
  // These two start from the submit file's folder, and the sent file is elsewhere.
  const isMoved = !isAbsolute(written) && (command === 'initialdir' || command === 'executable');
  // A Windows scheduler can't read an accent in the file, and the way from the root seldom has one.
  if (!remote)
    return !isMoved ? undefined : localRoot && platform === 'win32' ? relative(localRoot, path, platform) || '.' : path;
  // The access point minds letter case where Windows does not.
  const shared = mapped(path, remote.mappings, platform) && mapped(planner.folder(path), remote.mappings, platform);
  if (shared) return shared.remote;
  if (submitter.opSys !== 'WINDOWS' && /^(?:[a-z]:|\\\\)/i.test(isMoved ? path : written)) {
    const message = `This job transfers no files, and the access point cannot open ${path}. In Settings, add its folder to the connection's shared storage, or remove should_transfer_files = NO.`;
    planner.refuse(job, 'unmapped-path', 'should_transfer_files', message);
  }
  return isMoved ? path : written.replaceAll('\\', '/');
}

/** Gives the job's paths the names that they have on the access point. */
export function planInPlace(planner: Planner, draft: Draft, { sendsInputs = false } = {}): void {
  const { files, planned } = draft;
  const { values } = planned;
  const { initialDir = { command: 'initialdir', written: '.', path: files.folder }, executable, stdin } = files;
  const read = sendsInputs ? [] : [executable?.sent ? executable : undefined, stdin];
  for (const file of [initialDir, ...read, files.stdout, files.stderr, files.log]) {
    const there = file?.path && pathThere(planner, draft, { ...file, path: file.path });
    if (there) values[file.command] = there;
  }
  if (!files.stdout) delete values.output;
  if (!files.stderr) delete values.error;
  if (!files.log) delete values.log;
}
