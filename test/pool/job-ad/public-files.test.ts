import { describe, expect, test } from 'vitest';
import { noPool } from '../../support/testbed.ts';
import { compareWithDryRun } from './dry-run.ts';
import { publicFiles, samples } from './public-files.ts';

describe.skipIf(noPool || !samples)('public submit files', () => {
  test('each gives the ads of its dry run, or an error where that is refused', async () => {
    const outcomes = { accepted: 0, refused: 0, 'not run': 0 };
    const differing = {};
    for await (const { name, file } of publicFiles()) {
      // condor_submit does not look for inputs.
      const { outcome, differences } = await compareWithDryRun(file, { ignoredRules: ['missing-input'] });
      outcomes[outcome]++;
      if (differences.length) differing[name] = differences;
    }
    console.info(outcomes);
    expect(differing).toEqual({});
    expect(outcomes.accepted).toBeGreaterThan(outcomes.refused);
  });
});
