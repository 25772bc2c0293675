import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze } from '../../core/analysis/analyze.ts';
import { withFacts } from '../../core/submit/world.ts';
import { applyEdits } from '../../core/text.ts';
import { findFacts } from '../../electron/engine/workspace/facts.ts';
import { worldFor } from '../../electron/engine/workspace/world.ts';
import { linuxSubmitter } from '../support/matching.ts';
import { jobFolder, noPool } from '../support/testbed.ts';
import { dryRun } from './job-ad/dry-run.ts';

const samples = join(import.meta.dirname, '../fixtures/mistakes');

/** By the sample's number: the rule that reports it, and what condor_submit's last job has once it is fixed. */
const expected = {
  '01': ['quoted-path', 'Cmd', /^[^"]*Program Files[^"]*$/],
  '02': ['script-on-windows', 'TransferInput', /sweep\.py/],
  '03': ['quoted-path', 'TransferInput', /^wing model\.dat, ?mesh\.dat$/],
  '04': ['joined-variables', 'Environment', /SOLVER_THREADS=4(?: |$)/],
  '05': ['run-as-owner', 'RunAsOwner', /^(?:undefined|false)$/],
  '06': ['optional-output', 'TransferOutput', /^result\.csv$/],
  '07': ['network-drive', 'Out', /^solve\.out$/],
  '08': ['user-profile', 'LoadProfile', /^true$/],
  '09': ['lost-subfolder', 'TransferOutput', /^(?:\.\/|results)$/],
  '10': ['unknown-attribute', 'Requirements', /^(?!.*HasFastScratch).*WINDOWS/],
  '11': ['program-per-queue', 'Cmd', /case_b\.bat$/],
  '12': ['argument-quotes', 'Arguments', /^--title load' 'case' '1 --steps 10$/],
  '13': ['shared-output', 'Out', /4/],
  '14': ['size-unit', 'RequestDisk', /^2097152$/],
  '15': ['misspelt-command', 'Err', /^solve\.err$/],
  '16': ['assumed-system', 'Requirements', /^(?!.*LINUX).*OpSys/],
  '17': ['missing-parentheses', 'Requirements', /"south"\) &&/],
  '18': ['release-repeats-failure', 'PeriodicRelease', /HoldReasonCode/],
  '19': ['failure-unseen', 'OnExitHold', /ExitCode/],
  '20': ['not-requested', 'RequestMemory', /^8000$/],
};

/** The files that the samples name, doing what the samples' comments say. */
const scripts = {
  '08': '@solver --settings "%APPDATA%\\solver.ini"\r\n',
  '09': '@mkdir results\r\n@solver > results\\beam.txt\r\n',
};
const named = ['sweep.py', 'case_a.bat', 'case_b.bat', 'wing model.dat', 'mesh.dat'];

test.skipIf(noPool).each(readdirSync(samples))('%s is reported, and condor_submit takes its fix', async (name) => {
  const number = name.slice(0, 2);
  const [rule, attribute, value] = expected[number];
  let text = readFileSync(join(samples, name), 'utf8');
  const files = Object.fromEntries(named.map((each) => [each, 'x\r\n']));
  const file = join(jobFolder({ ...files, 'solve.bat': scripts[number] ?? '@solver\r\n', [name]: text }), name);
  const diagnose = async () =>
    (await withFacts(worldFor(file, linuxSubmitter), (world) => analyze(text, world), findFacts)).diagnostics;
  const findings = async () => (await diagnose()).filter((each) => each.rule === rule);

  expect(await findings()).not.toEqual([]);
  // A sample may make its mistake on two lines.
  for (let click = 0; click < 2; click++) {
    const [fix] = (await findings())[0]?.fixes ?? [];
    if (fix) text = applyEdits(text, fix.edits);
  }
  expect(await findings()).toEqual([]);
  expect((await diagnose()).filter(({ severity }) => severity === 'error')).toEqual([]);

  writeFileSync(file, text);
  const { refusal, ads } = dryRun(file);
  expect(refusal).toBeUndefined();
  expect(String(ads.at(-1).text(attribute)).replace(/^"(.*)"$/, '$1')).toMatch(value);
});
