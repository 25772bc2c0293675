// Each job runs with plain condor_submit and with Perch. They must agree, or `perch check` must have said why not.
// TWO_WAY_JOBS sets the number of random jobs, and TWO_WAY_SEED their seed.
import { describe, test } from 'vitest';
import { noPool } from '../../support/testbed.ts';
import { readCases } from './cases.ts';
import { differences } from './compare.ts';
import { faultsOfCheck, faultsOfNotes, unexplained } from './judge.ts';
import { randomJob } from './random-jobs.ts';
import { check, runPerch, runPlain } from './ways.ts';

describe.skipIf(noPool).concurrent('plain condor_submit and Perch', () => {
  test.for([...readCases('round-trips.txt'), ...readCases('corners.txt')])('$name', async (job, { expect }) => {
    const running = runPlain(job);
    for (const way of job.ways) {
      const [said, plain, perch] = await Promise.all([check(job, way), running, runPerch(job, way)]);
      expect(faultsOfNotes(job, said, plain, differences(job, plain, perch)), way).toEqual([]);
    }
  });

  const { TWO_WAY_JOBS = 30, TWO_WAY_SEED = 1 } = process.env;
  const random = Array.from({ length: +TWO_WAY_JOBS }, (_, index) => ({
    ...randomJob(+TWO_WAY_SEED, index),
    way: index % 4 === 3 ? 'local' : 'ssh',
  }));
  test.for(random)('$name', async (job, { expect }) => {
    const [said, plain, perch] = await Promise.all([check(job, job.way), runPlain(job), runPerch(job, job.way)]);
    const faults = [...faultsOfCheck(job, said, plain), ...unexplained(job, said, plain, perch)];
    expect(faults, job.files['job.sub'].text).toEqual([]);
  });
});
