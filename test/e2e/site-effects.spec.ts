import { join } from 'node:path';
import { withSiteConfig } from '../support/site.ts';
import { jobFolder, noPool, poolCommand } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, machineCount, progress } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

const rules = `JOB_TRANSFORM_NAMES = Solvers Large
JOB_TRANSFORM_Solvers @=end
  REQUIREMENTS Study =?= "flutter"
  SET Route "solvers"
  SET Requirements ($(MY.Requirements)) && TARGET.OpSys == "LINUX"
@end
JOB_TRANSFORM_Large @=end
  REQUIREMENTS Route =?= "solvers" && RequestMemory > 8000
  SET JobPrio -5
@end
SUBMIT_REQUIREMENT_NAMES = Cores
SUBMIT_REQUIREMENT_Cores = Study =!= "flutter" || RequestCpus <= 2
SUBMIT_REQUIREMENT_Cores_REASON = "The solver is licensed for two cores."
SYSTEM_PERIODIC_HOLD_NAMES = Long Memory
SYSTEM_PERIODIC_HOLD_Long = Study =?= "flutter" && JobStatus == 2 && time() - EnteredCurrentStatus > 7200
SYSTEM_PERIODIC_HOLD_Long_REASON = "A run may take two hours."
SYSTEM_PERIODIC_HOLD_Memory = Study =?= "flutter" && MemoryUsage > RequestMemory`;

const submitText = (cores) => `executable = solve.sh
+Study = "flutter"
requirements = OpSys =!= "WINNT51" && Arch == "X86_64"
should_transfer_files = YES
request_cpus = ${cores}
request_memory = 128MB
periodic_hold = false
queue
`;

test("the pool's rules show in Review, the checks, the table and a running job", async ({ launch }) => {
  const folder = jobFolder({
    'solve.sh': '#!/bin/sh\nexec sleep 200\n',
    'wing.sub': submitText(4),
    'other.config': 'JOB_TRANSFORM_NAMES = Huge\r\nJOB_TRANSFORM_Huge = SET RequestMemory 900000\r\n',
  });
  const app = await launch({ file: join(folder, 'wing.sub') });
  const { page } = app;
  const row = (table, name) => page.getByRole('table', { name: table }).getByRole('row', { name });
  await connect(app);
  await expect(machineCount(app)).toContainText('3 of 4');

  await withSiteConfig(rules, async () => {
    await page.keyboard.press('F5');
    await expect(machineCount(app)).toContainText('1 of 4');
    await app.step('Review');
    await expect(row('The pool’s rules', /Solvers/)).toContainText('Applies');
    await expect(row('The pool’s rules', /Large/)).toContainText('Skipped');
    await expect(row('The pool’s rules', /Cores/)).toContainText(/Refuses.*licensed for two cores/s);
    await expect(row('before and after', /Route/)).toContainText(/not set.*"solvers"/s);
    await expect(page.getByText(/rule Cores refuses this job/).first()).toBeVisible();

    await app.pick(join(folder, 'other.config'));
    await app.button('Use a configuration file…').click();
    await expect(row('before and after', /RequestMemory/)).toContainText('900000');
    await expect(machineCount(app)).toContainText('0 of 4');
    await app.button('Close the file').click();

    await app.setText(submitText(1));
    await app.step('If it fails');
    await expect(row('What happens', /It runs over 2 h/)).toContainText(/Held.*two hours.*HOLD_Long/s);

    try {
      await app.button('Submit').click();
      await expect(progress(app)).toContainText('running', { timeout: 120_000 });
      await page.getByText('Should it have been held by now?').click();
      const limits = page.getByRole('list', { name: 'Limits' });
      await expect(limits).toContainText(/HOLD_Long.*turns true in (1 h 5\d min|2 h)/s);
      await expect(async () => {
        await app.button('Look again').click();
        await expect(limits).toContainText(/MemoryUsage = \d+ · measured \d+ s ago/, { timeout: 2000 });
      }).toPass({ timeout: 60_000 });
      await expect(row('Intervals', /\(PERIODIC_EXPR_INTERVAL/)).toContainText('5 s');
    } finally {
      poolCommand('ssh', `condor_rm -constraint 'Study == "flutter"' || true`);
    }
  });
});
