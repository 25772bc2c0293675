import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { testEngine } from '../support/engine.ts';
import { finishedRuns } from '../support/finished-runs.ts';
import { medians } from './measure.ts';

const OUTPUTS = Number(process.env.OUTPUTS ?? 10_000);
const ROUNDS = 5;

const steps = Array.from({ length: 750 }, (_, step) => {
  const residual = (1 / (step + 1)).toExponential(6).toUpperCase();
  return ` STEP ${String(step).padStart(5)}  RESIDUAL = ${residual}  MAX DISPLACEMENT = ${residual}\n`;
}).join('');

/** The value is in the middle, so that the last one is known only once the whole file is read. */
const outputOf = (proc) => ({
  get 'job.out'() {
    return `${steps} MAX STRESS = ${proc}.5 MPa\n${steps}`;
  },
});

export default async function* () {
  const folder = mkdtempSync(join(tmpdir(), 'perch-bench-'));
  const engine = await testEngine({ home: join(folder, 'home') });
  try {
    const { runs } = finishedRuns(
      engine,
      Array.from({ length: OUTPUTS }, (_, proc) => outputOf(proc)),
      { folder },
    );
    const rule = { name: 'stress', pick: 'last', pattern: String.raw`MAX STRESS\s+=\s+(\S+)`, file: 'output' };
    const [perch, peer] = await medians(
      ROUNDS,
      async () => {
        engine.submissions.tracker.database.exec('DELETE FROM readings');
        const readings = await engine.values.read([rule], runs);
        if (readings.some(([{ value }], proc) => value !== proc + 0.5)) throw new Error('A value was misread.');
      },
      () => {
        const found = execFileSync('grep', ['-rE', rule.pattern, 'runs'], {
          cwd: folder,
          encoding: 'utf8',
          maxBuffer: 2 ** 30,
        });
        if (found.split('\n').length !== OUTPUTS + 1) throw new Error('grep missed a value.');
      },
    );
    yield { work: `Reading a value from ${OUTPUTS.toLocaleString('en')} outputs of 100 KB`, perch, peer, goal: 2 };
  } finally {
    await engine.close();
    rmSync(folder, { recursive: true });
  }
}
