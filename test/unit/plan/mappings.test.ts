import { expect, test } from 'vitest';
import { makePlan } from '../../../core/study/plan/make-plan.ts';
import { mapped, mappingProblem, tidyFolder } from '../../../core/study/plan/mappings.ts';
import { homeOf } from '../../../core/study/plan/results.ts';
import { withFacts } from '../../../core/submit/world.ts';
import { diskOf, worldOf } from '../../support/world.ts';

const raw = String.raw;
const mappings = [
  { local: raw`\\files\eng`, remote: '/shared/eng/' },
  { local: raw`\\files\eng\big`, remote: '/scratch' },
  { local: 's:\\', remote: raw`D:\Shares\S` },
];

test.for([
  [raw`\\FILES\Eng\Wing 1\a.dat`, '/shared/eng/Wing 1/a.dat'],
  ['//files/eng', '/shared/eng'],
  [raw`\\?\UNC\files\eng\a`, '/shared/eng/a'],
  [raw`\\files\eng\big\mesh`, '/scratch/mesh'],
  [raw`\\files\eng\bigger\mesh`, '/shared/eng/bigger/mesh'],
  [raw`S:\a\..b`, 'D:/Shares/S/a/..b'],
  [raw`\\files\engine\a`, undefined],
  [raw`C:\a`, undefined],
])('%s is %s there', ([path, remote]) => expect(mapped(path, mappings, 'win32')?.remote).toBe(remote));

test('both folders must be given in full', () => {
  const isTaken = ([local, remote]) => !mappingProblem({ local: tidyFolder(local), remote }, 'win32');
  const good = ['S:', raw` "\\files\eng" `].map((local) => [local, '/x']);
  const bad = [...['eng', raw`\\files`, '/x', ''].map((local) => [local, '/x']), ['S:', '~/x']];
  expect([...good, ...bad].filter(isTaken)).toEqual(good);
});

const world = { ...worldOf('win32'), folder: raw`\\files\eng\Wing` };
const planned = (text, options) =>
  withFacts(world, (known) => makePlan(text, known, options), diskOf(world, ['Solve', raw`Case\in.dat`]));

test('a submit file on a share sends from it, and gets its results there', async () => {
  const text = raw`executable = solve
initialdir = case
transfer_input_files = in.dat
output = ..\..\..\top.out
queue`;
  const { plan } = await planned(text, {});
  expect(plan.uploads.map(({ from }) => from)).toEqual([
    raw`\\files\eng\Wing\Solve`,
    raw`\\files\eng\Wing\Case\in.dat`,
  ]);
  expect(homeOf(plan.jobs[0], `${plan.jobs[0].mirror}/a/b`, 'win32').to).toBe(raw`\\files\eng\Wing\Case\a\b`);
  expect(homeOf(plan.jobs[0], plan.jobs[0].stdout, 'win32').to).toBe(raw`\\files\eng\top.out`);
});

test('a job that transfers no files gets the names of the access point, or says what is lacking', async () => {
  const text = raw`executable = solve
initialdir = case
input = IN.dat
output = logs\out
log = /var/tmp/log
should_transfer_files = NO
queue`;
  const { plan, diagnostics } = await planned(text, { remote: { mappings, environment: {} } });
  expect(diagnostics).toEqual([]);
  expect(plan.commands).toMatchObject({
    executable: '/shared/eng/Wing/Solve',
    initialdir: '/shared/eng/Wing/Case',
    input: '/shared/eng/Wing/Case/in.dat',
    output: '/shared/eng/Wing/Case/logs/out',
    log: '/var/tmp/log',
  });
  const theirs = await planned(text.replace('= case', '= /scratch'), { remote: { mappings, environment: {} } });
  expect(theirs.plan.commands).toMatchObject({ initialdir: '/scratch', input: 'IN.dat' });
  expect((await planned(text, { remote: { mappings: [], environment: {} } })).diagnostics).toMatchObject([
    { rule: 'unmapped-path', line: 6 },
  ]);
});
