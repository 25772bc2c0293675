import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { analyze } from '../../core/analysis/analyze.ts';
import { readSnapshot } from '../../core/pool/match/snapshot.ts';
import { jobFolder } from '../support/testbed.ts';
import { worldOf } from '../support/world.ts';
import { growPool } from '../testbed/grow-pool.ts';
import { condor, medians, perch } from './measure.ts';

const job = ({ speed = 900_000, memory = 6000 } = {}) => `executable = /bin/true
should_transfer_files = YES
request_memory = ${memory}
request_cpus = 4
requirements = (OpSys == "WINDOWS" || OpSys == "LINUX") && Arch == "X86_64" && HasMatlab =?= true && KFlops > ${speed}
queue
`;

/** Every round brings a value that no cache has seen. The result is the slowest of the three kinds of edit. */
async function slowestEdit(snapshot) {
  const world = { ...worldOf('linux'), fileChecks: false };
  const edit = (values, fits) => {
    const { verdict, whyNot } = analyze(job(values), world, snapshot);
    assert.ok(whyNot && verdict.fit > 0 === fits);
  };
  edit({}, true);
  const times = await medians(
    41,
    (round) => edit({ speed: 900_001 + round }, true),
    (round) => edit({ memory: 6001 + round }, true),
    (round) => edit({ memory: 400_000 + round }, false),
  );
  return Math.max(...times);
}

function memoryHeld() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}

export default async function* () {
  const folder = jobFolder({
    'job.sub': job(),
    'pool.ads': [...growPool(10_000, 1)].join(''),
    'one.ads': [...growPool(1, 1)][0],
  });
  condor(folder, 'condor_submit', '-dry-run:full', 'job.ad', 'job.sub');
  const check = (pool) => JSON.parse(perch(folder, 'check', 'job.sub', '--pool', pool, '--json'));
  const [betterAnalyze, cold, startUp] = await medians(
    7,
    () =>
      assert.match(
        condor(folder, 'condor_q', '-better-analyze', '-jobads', 'job.ad', '-slotads', 'pool.ads'),
        /KFlops/,
      ),
    () => assert.ok(check('pool.ads')[0].machines.length > 100),
    () => check('one.ads'),
  );
  rmSync(folder, { recursive: true });

  const before = memoryHeld();
  const snapshot = await readSnapshot(growPool(10_000, 1));
  const small = await slowestEdit(snapshot);
  const held = memoryHeld() - before;
  assert.equal(snapshot.slots.length, 10_000);
  const text = growPool(10_000, 1).reduce((sum, ad) => sum + ad.length, 0) / 1e6;
  const large = await slowestEdit(await readSnapshot(growPool(100_000, 1)));

  yield { work: 'Verdict and why-not after an edit, 10,000 slots', perch: small, peer: betterAnalyze, goal: 0.01 };
  yield { work: 'The same at 100,000 slots, beside 10,000', perch: large, peer: small, goal: 10 };
  yield {
    work: '`perch check --pool` from cold, less start-up',
    perch: cold - startUp,
    peer: betterAnalyze,
    goal: 0.5,
  };
  yield { work: 'Memory held for 10,000 slots, beside their text', perch: held, peer: text, goal: 1, unit: 'MB' };
}
