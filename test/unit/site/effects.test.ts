import { expect, test } from 'vitest';
import { analyze } from '../../../core/analysis/analyze.ts';
import { whatHappens } from '../../../core/policy/outcome-table.ts';
import { siteEffects } from '../../../core/pool/site/queued-job.ts';
import { runningLimits } from '../../../core/policy/running-limits.ts';
import { siteOf } from '../../../core/pool/site/site.ts';
import { rulesFrom } from '../../../electron/engine/condor/site-rules.ts';
import { testRule, whole } from '../../support/checks.ts';
import { fourMachines } from '../../support/matching.ts';
import { worldOf } from '../../support/world.ts';

const pool = await fourMachines();
const plain = worldOf('linux');
const under = (siteRules) => ({ ...plain, fileChecks: false, submitter: { ...plain.submitter, siteRules } });
const transform = (name, ...lines) =>
  `JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) ${name}\nJOB_TRANSFORM_${name} @=end\n${lines.join('\n')}\n@end\n`;
const job = (lines) => whole(`should_transfer_files = YES\n${lines}`);

test('a dump gives the rules and the macros that they use, and no other setting', () => {
  const dump = `# Configuration from schedd
few = $(base) * 2
base = 2
SCHEDD.base = 3
SECRET_PATH = /etc/key
JOB_TRANSFORM_A @=end
   REQUIREMENTS RequestCpus > 1
   SET Few $(few)
@end
JOB_TRANSFORM_B = SET Was $(MY.Few)
JOB_TRANSFORM_NAMES = A B
SUBMIT_REQUIREMENT_NAMES = 
`;
  const rules = rulesFrom(dump.replaceAll('\n', '\r\n'));
  expect(rules).not.toMatch(/SECRET|SUBMIT_REQ/);
  const { attributes } = siteEffects(job('request_cpus = 2'), under(rules), 0);
  expect(attributes.filter(({ before, after }) => before !== after)).toEqual([
    { name: 'Few', after: '3 * 2' },
    { name: 'Was', after: '3 * 2' },
  ]);
  expect(rulesFrom('LOG = /var/log\n')).toBe('');
});

test('the verdict is on the transformed job, and names the rule that keeps it off the machines', () => {
  const route = transform(
    'Big',
    'REQUIREMENTS RequestMemory > 8000',
    'SET Requirements ($(MY.Requirements)) && TARGET.BigNode',
  );
  expect(analyze(job('request_memory = 4GB'), under(route), pool)).toMatchObject({
    transforms: [],
    verdict: { fit: 1 },
  });
  const { verdict, whyNot, diagnostics } = analyze(job('request_memory = 9GB'), under(route), pool);
  expect(verdict.fit).toBe(0);
  expect(whyNot.conditions.filter(({ origin }) => origin === 'site')).toMatchObject([{ text: 'TARGET.BigNode' }]);
  expect(diagnostics.find(({ rule }) => rule === 'fits-no-machine').message).toContain('the pool’s rule Big');

  const sweep = analyze(job('request_memory = $(m)\nqueue m in (100 9000)'), under(route), pool);
  expect(sweep.whyNot.sweep).toEqual([expect.stringMatching(/^Job 1 \(m = 9000\) fits no machine/)]);
  const raised = analyze(job('request_memory = 1GB'), under(transform('More', 'SET RequestMemory 900000')), pool);
  expect(raised.whyNot.conflict).toContain('The pool’s rule More sets RequestMemory to 900000.');
  expect(raised.whyNot.offers).toEqual([]);
});

const requiring = (test, more = '') => ({
  siteRules: `SUBMIT_REQUIREMENT_NAMES = R\nSUBMIT_REQUIREMENT_R = ${test}\nSUBMIT_REQUIREMENT_R_REASON = "Ask for less."\n${more}`,
});
testRule('submit-requirement', {
  submitter: requiring('RequestCpus <= 4'),
  valid: [
    'request_cpus = 4',
    { text: 'request_cpus = 8', submitter: requiring('RequestCpus <= 4', transform('Cap', 'SET RequestCpus 4')) },
    { text: '', submitter: requiring('regexp("^/home", Iwd)') },
    { text: '', submitter: requiring('TotalIdleJobs < 1000') },
    { text: '', submitter: requiring('SCHEDD.IsOpen') },
  ],
  invalid: [
    {
      text: 'priority = 1\nrequest_cpus = 8',
      line: 2,
      severity: 'error',
      says: 'rule R refuses this job: Ask for less.',
    },
    { text: 'request_cpus = $(n)\nqueue n in (1 8)', says: 'refuses job 1' },
    {
      text: '',
      submitter: requiring('JOB.RequestCpus > 1', 'SUBMIT_REQUIREMENT_R_IS_WARNING = True'),
      severity: 'warning',
    },
    { text: '', submitter: requiring('Project == "x"'), says: 'neither true nor false' },
  ],
});

testRule('transform-fails', {
  submitter: { siteRules: transform('Sum', 'REQUIREMENTS RequestCpus > 1', 'PUT Total 1') },
  valid: ['request_cpus = 1'],
  invalid: [{ text: 'request_cpus = 2', says: 'rule Sum fails' }],
});

test('under late materialization, a job inherits what the rules did to its cluster', () => {
  const world = under(transform('Small', 'REQUIREMENTS RequestMemory < 1000', 'SET Route "small"'));
  const routeOfSecond = (lines) =>
    siteEffects(job(`${lines}request_memory = $(m)\nqueue m in (100 9000)`), world, 1).attributes.find(
      ({ name }) => name === 'Route',
    )?.after;
  expect([routeOfSecond(''), routeOfSecond('max_idle = 5\n')]).toEqual([undefined, '"small"']);
});

const limits = `SYSTEM_PERIODIC_HOLD = JobStatus == 2 && MemoryUsage > RequestMemory
SYSTEM_PERIODIC_HOLD_NAMES = Long, Broken, long
SYSTEM_PERIODIC_HOLD_Long = JobStatus == 2 && RemoteWallClockTime > 7200
SYSTEM_PERIODIC_HOLD_Long_REASON = "Two hours at most"
SYSTEM_PERIODIC_HOLD_Broken = 1 +
SYSTEM_PERIODIC_HOLD_Unlisted = true
SYSTEM_PERIODIC_RELEASE = HoldReasonCode == 13 && NumHolds < 3
SYSTEM_PERIODIC_REMOVE = JobStatus == 1 && time() - QDate > 86400 || ExitCode =?= 77
`;

test("the site's limits join the table, whatever the job's own periodic_hold says", () => {
  expect(siteOf(under(limits).submitter).limits.map(({ name }) => name.slice(16))).toEqual([
    'HOLD_Long',
    'HOLD',
    'RELEASE',
    'REMOVE',
  ]);
  const rows = whatHappens(job('periodic_hold = false\nrequest_memory = 1GB'), under(limits), []);
  expect(Object.fromEntries(rows.map((row) => [row.when, row]))).toMatchObject({
    'It succeeds': { end: 'done' },
    'Exit code 77': { end: 'removed', decidedBy: ['SYSTEM_PERIODIC_REMOVE'] },
    'It runs over 2 h': { end: 'held', holdReason: 'Two hours at most', decidedBy: ['SYSTEM_PERIODIC_HOLD_Long'] },
    'It runs out of memory': { end: 'held', decidedBy: ['SYSTEM_PERIODIC_HOLD'] },
    'No machine takes it': { end: 'removed' },
    'It is held for another cause': { end: 'held', decidedBy: ['SYSTEM_PERIODIC_RELEASE'] },
  });
});

test("a running job's limits give their values, their inputs' ages and the intervals", () => {
  const ad = `JobStatus = 2\nServerTime = 5000\nShadowBday = 1400\nJobCurrentStartExecutingDate = 1400\nQDate = 1000
RemoteWallClockTime = 0.0\nStatsLifetimeStarter = 3300\nResidentSetSize = 2048000\nMemoryUsage = ResidentSetSize / 1024
RequestMemory = 1024\nPeriodicHold = Runtime > 60\n`;
  const submitter = { ...under(limits).submitter, config: { PERIODIC_EXPR_INTERVAL: '2 * 60' } };
  const found = runningLimits(ad, submitter, 0);
  expect(found.limits).toMatchObject([
    { name: 'periodic_hold', state: 'undecided', inputs: [{ name: 'Runtime', age: 'the job has no such attribute' }] },
    { state: 'false', meaning: expect.stringContaining('turns true in 1 h'), inputs: [{}, { value: '3600.0' }] },
    {
      state: 'true',
      meaning: expect.stringContaining('within 2 min'),
      inputs: [{}, { value: '2000', age: 'measured 5 min ago' }, { age: 'current' }],
    },
    { name: 'SYSTEM_PERIODIC_REMOVE', state: 'false' },
  ]);
  expect(found.intervals.map(({ seconds }) => seconds)).toEqual([120, 300, 900, 1200]);
});
