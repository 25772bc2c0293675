import { expect, test } from 'vitest';
import { amountInWords, raisedAmount, readAmount } from '../../core/study/holds/amounts.ts';
import { ClassAd } from '../../core/classad/classad.ts';
import { groupByCause } from '../../core/study/holds/groups.ts';
import { holdFactsIn, mostOnMachines, raisingEdits } from '../../core/study/holds/job-ad.ts';
import { siteOf } from '../../core/pool/site/site.ts';
import { heldInWords } from '../../electron/cli/outcome.ts';
import { fourMachines } from '../support/matching.ts';

test.for([
  ['memory', '6 GB', 6144],
  ['memory', '1,5gb', 1536],
  ['memory', '1.500GB', 1536],
  ['disk', '1048576000KB', 1024000],
  ['time', '1.500h', 5400],
  ['memory', '8', undefined],
  ['disk', '-1 GB', undefined],
  ['time', '1 h 30 min', 5400],
  ['time', '2 GB', undefined],
])('a %s of "%s" is %s', ([limit, typed, amount]) => expect(readAmount(limit, typed)).toBe(amount));

test.for(['memory', 'time'])('the %s that the command prints is read back as more than was used', (limit) => {
  for (let used = 1; used < 5_000_000; used = Math.ceil(used * 1.3)) {
    const printed = amountInWords(limit, raisedAmount(limit, used)).replaceAll(' ', '');
    expect(readAmount(limit, printed), printed).toBeGreaterThan(used);
  }
});

test('each cause gets a command that is enough for all of its jobs', () => {
  const outOfMemory = (proc, memory) => ({ proc, holdCode: 34, holdFacts: { allowed: { memory }, used: {} } });
  const byHand = { proc: 2, holdCode: 1 };
  const groups = groupByCause([outOfMemory(0, 2048), outOfMemory(1, 4096), byHand, outOfMemory(5, 1024)]);
  expect(heldInWords(12, groups).filter((line) => line.includes('perch'))).toEqual([
    '  Raise memory to 6 GB and release: perch release 12 --jobs 0-1,5 --memory 6GB',
    '  Release: perch release 12 --jobs 2',
  ]);
});

/** The advice for a job that was held after an hour, in which it used 1,500 of its 2,048 MB. */
function heldAd(holdCode, own, siteRules = '', holdReason = '', transformed = {}) {
  const ad = new ClassAd({
    ...{ JobStatus: '5', LastJobStatus: '2', HoldReasonCode: `${holdCode}`, HoldReason: JSON.stringify(holdReason) },
    ...{ JobCurrentStartDate: '1000', EnteredCurrentStatus: '4660', ServerTime: '4700', RemoteWallClockTime: '3660' },
    ...{ RequestMemory: '2048', MemoryProvisioned: '2048', MemoryUsage: '1500', RemoteUserCpu: '14640' },
    ...own,
    ...transformed,
  });
  return { ad, site: siteOf({ siteRules, version: '23.9.6' }).limits, commands: own };
}

function adviceFor(holdCode, own, siteRules = '', holdReason = '', transformed = {}) {
  const holdFacts = holdFactsIn(heldAd(holdCode, own, siteRules, holdReason, transformed));
  const [{ fix, advice }] = groupByCause([{ proc: 0, holdCode, holdReason, holdFacts }]);
  return [fix?.amount ?? fix?.kind, advice];
}

const hour = 'JobStatus == 2 && (time() - JobCurrentStartDate) / 60 > 60';
const site = (rule) => `SYSTEM_PERIODIC_HOLD = ${rule}`;

test.each([
  ['a share of the request', [3, { PeriodicHold: 'MemoryUsage > 0.3 * RequestMemory' }], 5120, /limit was 2 GB/],
  ['a rule in minutes', [3, { PeriodicHold: hour }], 7200, /limit was 1 h\./],
  ['the time of four cores', [3, { PeriodicHold: 'RemoteUserCpu > 14400' }], 7200, /limit was 1 h\./],
  ['a cap on requests', [34, {}, site('RequestMemory > 2560')], 2560, /no more than 2.5 GB/],
  ['a cap that is reached', [34, {}, site('RequestMemory > 2048')], undefined, /administrator/],
  [
    'a site that would remove it',
    [3, { PeriodicHold: hour }, 'SYSTEM_PERIODIC_REMOVE = RemoteWallClockTime > 3000'],
    undefined,
    /administrator/,
  ],
  ['a wait that is too long', [3, { PeriodicHold: 'time() - QDate > 60', QDate: '0' }], undefined, /Edit and resubmit/],
  ['a site rule that can’t be read', [26, {}], undefined, /administrator/],
  ['a site rule that no longer holds', [26, {}, site('NumHolds > 99')], 'release', /try again/],
  ['a hold by hand', [1, { LastHoldReasonCode: '1' }], 'release', /until you release/],
  ['a hold by hand under a rule', [1, { PeriodicRemove: 'NumHolds > 0', NumHolds: '1' }], undefined, /periodic_remove/],
  [
    'a hold by hand under a retry',
    [1, { PeriodicHold: hour, PeriodicRelease: 'NumHolds < 3' }],
    'release',
    /until you/,
  ],
  ['a broken transfer', [11, {}], 'release', /try again/],
  ['the same again', [11, { LastHoldReasonCode: '11' }], undefined, /has been tried/],
  ['a machine’s time limit', [21, {}, '', 'Job ran over 1 hour'], undefined, /other machines/],
  ['a result with no folder', [12, {}, '', 'writing to file /a/b: (errno 2) No such file'], undefined, /folder/],
])('the advice for %s', (_title, hold, fix, advice) => {
  expect(adviceFor(...hold)).toEqual([fix, expect.stringMatching(advice)]);
});

const wrapped = (sites) => [
  3,
  { PeriodicHold: 'MemoryUsage>1000' },
  '',
  '',
  { PeriodicHold: `(MemoryUsage > 1000) || ${sites}` },
];

test.each([
  ['leaves room', wrapped('MemoryUsage > 9000'), 3072, /limit was 1,?000 MB/],
  ['leaves some room', wrapped('MemoryUsage > 2048'), 2048, /no more than 2 GB/],
  ['is overrun too', wrapped('MemoryUsage > 1200'), undefined, /allowed 1.2 GB.*administrator/],
  ['has replaced it', [3, { PeriodicHold: 'false' }, '', '', { PeriodicHold: hour }], undefined, /administrator/],
  [
    'has shortened it',
    [47, { AllowedExecuteDuration: '9000' }, '', '', { AllowedExecuteDuration: '3600' }],
    undefined,
    /administrator/,
  ],
])('the advice for a limit of the user’s, where a transform %s', (_title, hold, fix, advice) => {
  expect(adviceFor(...hold)).toEqual([fix, expect.stringMatching(advice)]);
});

test('each raise changes the user’s part of a rule, and never the site’s', () => {
  const held = heldAd(...wrapped('MemoryUsage > 2048'));
  for (const amount of [1800, 4096]) {
    for (const edit of Object.entries(raisingEdits(held, { limit: 'memory', amount }))) held.ad.setText(...edit);
    expect(held.ad.text('PeriodicHold').replace(/[()]/g, '')).toBe(`MemoryUsage > ${amount} || MemoryUsage > 2048`);
  }
});

test('a raise stops at the largest machine that the job can use', async () => {
  const ad = new ClassAd({
    Requirements: 'TARGET.OpSys == "LINUX" && TARGET.Memory >= RequestMemory',
    ...{ Owner: '"alice"', RequestMemory: '24576', RequestCpus: '1', RequestDisk: '1' },
  });
  const most = async (amount) => mostOnMachines(ad, { limit: 'memory', amount }, await fourMachines());
  expect([await most(30_000), await most(36_864)]).toEqual([undefined, 32_768]);
});
