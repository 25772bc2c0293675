import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { jobFolder, noPool } from '../../support/testbed.ts';
import { commandSamples, siteSamples } from './command-samples.ts';
import { compareWithDryRun } from './dry-run.ts';

const linesOf = (pick) =>
  Object.entries(commandSamples).map(([name, values]) => pick(values).map((value) => `${name} = ${value}`));
const allLines = linesOf((values) => values.filter((value) => value !== null)).flat();
const soundLines = linesOf((values) => (values.includes(null) ? values.slice(0, values.indexOf(null)) : values)).flat();

describe.skipIf(noPool)('job ads against condor_submit', () => {
  let file;
  beforeAll(() => {
    const inputs = { 'in.txt': 'a', 'big.dat': 'a'.repeat(1_500_000), 'image.sif': 'a'.repeat(5000), empty: '' };
    const programs = { 'run.sh': '#!/bin/sh\n', 'windows.sh': '#!/bin/sh\r\n', 'data/tool': 'a'.repeat(9000) };
    const inData = Object.fromEntries(Object.entries(inputs).map(([name, text]) => [`data/${name}`, text + text]));
    file = join(jobFolder({ ...inputs, ...programs, ...inData, 'data/data/deep/a': 'a' }), 'job.sub');
  });

  /** `later` has a value for the first job only. */
  async function differing(cases) {
    const found = {};
    const outcomes = { accepted: 0, refused: 0 };
    for (const [lines, site] of cases) {
      writeFileSync(file, ['executable = run.sh', ...lines, 'queue later from (', '700', '$(NIL)', ')', ''].join('\n'));
      const settings = { ...site, SUBMIT_SKIP_FILECHECKS: 'false' };
      const { outcome, differences, compared } = await compareWithDryRun(file, { settings });
      outcomes[outcome]++;
      if (outcome === 'accepted' && !/max_idle/.test(lines)) expect(compared).toBe(2);
      if (differences.length) found[[...lines, JSON.stringify(site)].join(' | ')] = differences;
    }
    console.info(outcomes);
    expect(Math.min(outcomes.accepted, outcomes.refused)).toBeGreaterThan(cases.length / 50);
    return found;
  }

  test('each command by itself', async () => {
    expect(await differing(allLines.map((line) => [[line], {}]))).toEqual({});
  });

  test("random combinations, under sites' settings too", async () => {
    const lines = fc.array(fc.constantFrom(...soundLines), { minLength: 2, maxLength: 10 });
    const site = fc.oneof(fc.constant({}), fc.constantFrom(...siteSamples));
    const options = { seed: Number(process.env.PERCH_SEED ?? 1), numRuns: 500, unbiased: true };
    expect(await differing(fc.sample(fc.tuple(lines, site), options))).toEqual({});
  });
});
