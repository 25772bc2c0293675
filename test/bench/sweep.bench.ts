import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyze } from '../../core/analysis/analyze.ts';
import { withFacts } from '../../core/submit/world.ts';
import { findFacts } from '../../electron/engine/workspace/facts.ts';
import { jobFolder } from '../support/testbed.ts';
import { worldOf } from '../support/world.ts';
import { condor, medians, perch } from './measure.ts';

const JOBS = 100_000;

const sweep = `executable = solve.sh
arguments = --case $(name) --load $(load)
should_transfer_files = YES
transfer_input_files = $(mesh)
output = out/$(name).out
error = out/$(name).err
log = sweep.log
request_memory = 2GB
queue name, load, mesh from cases.txt
`;

/** The last row repeats the first one's name, which only a check of every job can find. */
const rows = (round) =>
  Array.from(
    { length: JOBS },
    (_, index) => `case${index % (JOBS - 1)},${round + index / 8},mesh${index % 50}.dat\n`,
  ).join('');

function assertChecked({ jobs, diagnostics }) {
  assert.equal(jobs, JOBS);
  assert.ok(diagnostics.some(({ message }) => message.startsWith(`Jobs 0 and ${JOBS - 1} both write`)));
}

export default async function* () {
  const folder = jobFolder({
    'sweep.sub': sweep,
    'solve.sh': '#!/bin/sh\n',
    'out/.keep': '',
    ...Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`mesh${index}.dat`, 'mesh'])),
  });
  const world = { ...worldOf('linux'), folder, fileName: 'sweep.sub' };
  const text = () => readFileSync(join(folder, 'sweep.sub'), 'utf8');
  try {
    const [, peer, running, command] = await medians(
      5,
      // A new list for each round, since Perch remembers the last one.
      (round) => writeFileSync(join(folder, 'cases.txt'), rows(round)),
      () => condor(folder, 'condor_submit', '-dry-run', '/dev/null', 'sweep.sub'),
      async () => assertChecked(await withFacts(world, (known) => analyze(text(), known), findFacts)),
      () => assertChecked(JSON.parse(perch(folder, 'check', '--json', 'sweep.sub'))[0]),
    );
    yield { work: 'Count and check 100,000 jobs, in a running Perch', perch: running, peer, goal: 1 / 20 };
    yield { work: 'The same with `perch check`, from cold', perch: command, peer, goal: 1 / 20 };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
