import { parseDocument } from '../../../core/submit/document.ts';
import { expandSubmit } from '../../../core/submit/jobs/expand.ts';
import { makeJobAds } from '../../../core/submit/job-ad/job-ad.ts';
import { jobFiles } from '../../../core/submit/job-ad/job-files.ts';
import { noFacts } from '../../../core/submit/world.ts';

/** The first job of a file in C:\work. With `disk`, a map of paths to sizes, only those files exist. */
export function readJob(lines, { disk, queue = 'queue', ...submitter } = {}) {
  const facts = noFacts();
  const world = {
    platform: 'win32',
    folder: 'C:\\work',
    fileName: 'job.sub',
    submitter: { opSys: 'LINUX', arch: 'X86_64', owner: 'alice', version: '23.9.6', config: {}, ...submitter },
    facts,
    fileChecks: disk !== undefined,
    now: 1_800_000_000,
    seed: 1,
  };
  const expansion = expandSubmit(parseDocument(['executable = solve.exe', ...lines, queue].join('\n')), world);
  const jobs = Array.from({ length: expansion.known }, (_, index) => expansion.job(index));
  for (const { name: path } of makeJobAds(jobs, world).flatMap(({ needs }) => needs)) {
    facts.stat.set(path, path in disk ? { kind: 'file', bytes: disk[path], path } : null);
  }
  const all = makeJobAds(jobs, world);
  return { ...all[0], all, files: jobFiles(jobs[0], world) };
}
