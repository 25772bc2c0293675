import { execFile, fork } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { on } from 'node:events';
import { appendFileSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { findElectron } from '../../electron/cli/electron-binary.ts';
import { sshConnection } from '../support/host.ts';
import { startProxy } from '../support/network.ts';
import { jobFolder, poolCommand, testbed } from '../support/testbed.ts';
import { median, milliseconds } from './measure.ts';

const ROUNDS = 3;
const MB = 2 ** 20;
const account = `${testbed.user}@${testbed.host}`;
const home = `${testbed.root}/home/${testbed.user}`;
const erase = (path) => rmSync(path, { recursive: true, force: true });

/** It is held, so that no running job takes processor time from the next round. */
function heldJob(input, files = {}) {
  const text = `executable = run.sh\ntransfer_input_files = ${input}\nrequest_memory = 32\nhold = true\nqueue\n`;
  return { text, folder: jobFolder({ 'run.sh': '#!/bin/sh\n', 'job.sub': text, ...files }) };
}

/** The options only say how to log in. */
async function byHand({ folder }, port) {
  const options = ['-F', 'none', '-i', testbed.keyFile, '-o', `Port=${port}`, '-o', 'StrictHostKeyChecking=accept-new'];
  options.push('-o', `UserKnownHostsFile=${join(jobFolder(), 'known_hosts')}`);
  const run = (program, ...args) => promisify(execFile)(program, [...options, ...args]);
  const target = mkdtempSync(`${home}/by-hand-`);
  // scp makes it anew, as the user.
  erase(target);
  let printed;
  try {
    return await milliseconds(async () => {
      await run('scp', '-r', folder, `${account}:${basename(target)}`);
      printed = (await run('ssh', account, `cd ${basename(target)} && condor_submit -terse job.sub`)).stdout;
    });
  } finally {
    if (printed) poolCommand('ssh', `condor_rm ${/^\d+/m.exec(printed)[0]}`);
    erase(target);
  }
}

/** Removes a submission's jobs and folder, and the kept inputs that it links to. */
function discard({ cluster, root }) {
  poolCommand('ssh', `condor_rm ${cluster}`);
  const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const inodeOf = (path) => statSync(path, { throwIfNoEntry: false })?.ino;
  const linked = new Set(filesIn(testbed.root + root).map(inodeOf));
  const kept = inodeOf(`${home}/.perch/store`) ? filesIn(`${home}/.perch/store`) : [];
  for (const path of kept) if (linked.has(inodeOf(path))) erase(path);
  erase(testbed.root + root);
}

/** A first submit, which logs in, and a resubmit over the connection that it leaves open. */
async function withPerch({ folder, text }, port) {
  const child = fork(join(import.meta.dirname, 'timed-engine.ts'), {
    execPath: findElectron(join(import.meta.dirname, '../..')),
    execArgv: [],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  const messages = on(child, 'message', { close: ['exit'] });
  const answer = async () => {
    const { done, value } = await messages.next();
    if (done) throw new Error('The engine ended early. Its reason is above.');
    return value[0];
  };
  const sent = [];
  try {
    await answer();
    const connection = { ...sshConnection, name: 'Timed', port };
    const request = { token: randomUUID(), file: join(folder, 'job.sub'), text, connection: connection.name };
    child.send({ connection, call: 'submit', request });
    sent.push(await answer());
    child.send({ call: 'resubmit', request: { token: randomUUID(), submission: sent[0].id } });
    sent.push(await answer());
    return { first: sent[0].time, again: sent[1].time };
  } finally {
    if (child.connected) child.disconnect();
    sent.forEach(discard);
  }
}

async function compared(job, port, peerRounds) {
  const rounds = [];
  const peer = [];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      rounds.push(await withPerch(job, port));
      if (round < peerRounds) peer.push(await byHand(job, port));
    }
  } finally {
    erase(job.folder);
  }
  const medianOf = (name) => median(rounds.map((round) => round[name]));
  return { first: medianOf('first'), again: medianOf('again'), peer: median(peer) };
}

export default async function* () {
  const mesh = heldJob('mesh');
  for (let part = 0; part < 16; part++) appendFileSync(join(mesh.folder, 'mesh'), randomBytes(64 * MB));
  const large = await compared(mesh, testbed.port, ROUNDS);
  yield { work: 'First submit with a 1 GB input', perch: large.first, peer: large.peer, goal: 1.25 };
  yield { work: 'Resubmit with the 1 GB input unchanged', perch: large.again, peer: large.peer, goal: 0.1 };

  const files = Array.from({ length: 1000 }, (_, index) => [`cases/${index}.dat`, randomBytes(4096)]);
  const proxy = await startProxy(testbed.port, { roundTripMs: 40 });
  // scp takes minutes here, nearly all of it waiting, so once is enough.
  const small = await compared(heldJob('cases', Object.fromEntries(files)), proxy.port, 1).finally(proxy.close);
  yield { work: 'First submit with 1,000 small files, 40 ms away', perch: small.first, peer: small.peer, goal: 0.1 };
}
