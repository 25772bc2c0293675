import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { evaluateAttribute } from '../../../core/classad/evaluation/evaluate.ts';
import { readAds } from '../../../core/classad/read-ads.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { expandSubmit } from '../../../core/submit/jobs/expand.ts';
import { defaultSubmitter, withFacts } from '../../../core/submit/world.ts';
import { findFacts } from '../../../electron/engine/workspace/facts.ts';
import { worldFor } from '../../../electron/engine/workspace/world.ts';
import { testbed } from '../../support/testbed.ts';

/** PERCH_TEST_CONDOR_BIN holds the language to another version's tools, since a dry run needs no pool. */
function run(tool, args, cwd) {
  const path = join(process.env.PERCH_TEST_CONDOR_BIN ?? testbed.bin, tool);
  return new Promise((done) => {
    execFile(path, args, { cwd, maxBuffer: 2 ** 28, timeout: 20_000 }, (error, stdout, stderr) =>
      done({ error, stdout, stderr }),
    );
  });
}

let version;
async function submitter() {
  version ??= /\d+\.\d+\.\d+/.exec((await run('condor_version', [])).stdout)[0];
  return { ...defaultSubmitter('linux', process.arch, 'alice'), version };
}

/** Each job's attributes from condor_submit's dry run of job.sub, or 'refused'. */
export async function realJobs(folder, attributes) {
  const { error, stdout } = await run('condor_submit', ['-dry-run:full', '-', 'job.sub'], folder);
  if (error) return 'refused';
  const ads = readAds(
    stdout
      .split('\n')
      .filter((line) => !line || /^\w+ = /.test(line))
      .join('\n'),
  );
  return ads.map((my) => attributes.map((name) => evaluateAttribute(name, { my })));
}

/** What `read` gives for each of Perch's jobs, or 'refused'. The tests' own commands may run. */
export async function perchJobs(folder, text, read) {
  const options = { allowCommands: true };
  const work = (world) => {
    const expansion = expandSubmit(parseDocument(text), world);
    const jobs = Array.from({ length: expansion.known }, (_, index) => read(expansion.job(index)));
    return { ...expansion, jobs };
  };
  const world = worldFor(join(folder, 'job.sub'), await submitter(), options);
  const { jobs, diagnostics, count } = await withFacts(world, work, (needs) => findFacts(needs, options));
  if (diagnostics.some(({ severity }) => severity === 'error')) return 'refused';
  return count === null ? 'unknown' : jobs;
}
