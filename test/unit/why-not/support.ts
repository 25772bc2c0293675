import { analyze } from '../../../core/analysis/analyze.ts';
import { explainMachine } from '../../../core/pool/why-not/refusal.ts';
import { fourMachines, linuxSubmitter, plainWorld, samplePool } from '../../support/matching.ts';

export const sample = await samplePool();
export const four = await fourMachines();

export function explained(snapshot, text, owner = 'alice') {
  const world = plainWorld({ ...linuxSubmitter, owner });
  let job;
  const { whyNot } = analyze(text, world, snapshot, (matched) => (job = matched));
  return { ...whyNot, job, about: (name) => explainMachine(snapshot, { name: `${name}.example.test` }, job) };
}
