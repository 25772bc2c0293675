import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jobFolder, testbed } from '../support/testbed.ts';
import { condor, median, milliseconds } from './measure.ts';

const ROUNDS = 3;
const [JOBS, INPUTS] = [3000, 2000];

const login = [
  '--ssh',
  `${testbed.user}@${testbed.host}:${testbed.port}`,
  '--key',
  testbed.keyFile,
  '--accept-host-key',
];
const NOTE_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

/** Each job has the shared inputs and, with `own`, a folder and an input to itself. None can start. */
function sweep(jobs, inputs, own) {
  const shared = Array.from({ length: inputs }, (_, n) => `mesh/part-${n}.dat`);
  const decks = own ? Array.from({ length: jobs }, (_, n) => `runs/${n}/deck.inp`) : [];
  const listed = own ? ['deck.inp', ...shared.map((name) => `../../${name}`)] : shared;
  const text = `executable = run.sh
${own ? 'initialdir = runs/$(Process)' : ''}
transfer_input_files = ${listed.join(', ')}
output = $(Process).out
request_disk = 100 MB
requirements = TARGET.Machine == "none"
queue ${jobs}
`;
  const files = [...shared, ...decks].map((name) => [name, name]);
  return jobFolder({ 'run.sh': '#!/bin/sh\n', 'job.sub': text, ...Object.fromEntries(files) });
}

/** `perch submit` from cold, with a history of its own. */
async function submit(folder) {
  const home = mkdtempSync(join(tmpdir(), 'perch-home-'));
  const args = ['--import', NOTE_PEAK, join(import.meta.dirname, '../../out/cli.js'), 'submit', 'job.sub', '--json'];
  const options = { cwd: folder, encoding: 'utf8', stdio: 'pipe', env: { ...process.env, PERCH_HOME: home } };
  let printed;
  const time = await milliseconds(() => (printed = execFileSync(process.execPath, [...args, ...login], options)));
  const [, json, peakKb] = /^(.*)\n(\d+)\n$/s.exec(printed);
  const history = readdirSync(home).reduce((sum, name) => sum + statSync(join(home, name)).size, 0) / 2 ** 20;
  condor(folder, 'condor_rm', String(JSON.parse(json).cluster));
  while (condor(folder, 'condor_q', String(JSON.parse(json).cluster), '-af', 'ProcId').trim());
  rmSync(home, { recursive: true });
  return { time, memory: peakKb / 1024, history };
}

export default async function* () {
  for (const [kind, own] of [
    ['', false],
    [', each with a folder and an input of its own', true],
  ]) {
    const folders = [sweep(JOBS, INPUTS, own), sweep(JOBS, 1, own), sweep(1, INPUTS, own)];
    const runs = folders.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [place, folder] of folders.entries()) runs[place].push(await submit(folder));
    }
    const compared = (figure) => {
      const [both, jobs, inputs] = runs.map((each) => median(each.map((run) => run[figure])));
      return { perch: both, peer: jobs + inputs, goal: 1.5 };
    };
    yield { work: `Submit 3,000 jobs that share 2,000 inputs${kind}`, ...compared('time') };
    yield { work: 'Its peak memory', ...compared('memory'), unit: 'MB' };
    yield { work: 'Its history, beside 10 MB', perch: compared('history').perch, peer: 10, goal: 1, unit: 'MB' };
  }
}
