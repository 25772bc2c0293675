import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { testEngine } from '../../support/engine.ts';
import { jobFolder, poolCommand } from '../../support/testbed.ts';

/** An engine that closes when the test ends. */
export async function openEngine(options?, atEnd = onTestFinished) {
  const engine = await testEngine(options);
  atEnd(() => engine.close());
  return engine;
}

/** A folder with `run.sh` and a small job that runs it, and the ways in which a test looks at it. */
export function job(script, lines, files = {}, name = 'job.sub') {
  const text = `executable = run.sh\nrequest_memory = 32\nrequest_disk = 4000\n${lines}\n`;
  const folder = jobFolder({ 'run.sh': `#!/bin/sh\n${script}\n`, [name]: text, ...files });
  return {
    folder,
    path: (relative) => join(folder, relative),
    read: (relative) => readFileSync(join(folder, relative), 'utf8'),
    list: (relative = '') => readdirSync(join(folder, relative)).sort(),
    request: (connection, extra = {}) => ({
      token: randomUUID(),
      file: join(folder, name),
      text,
      connection: connection.name,
      ...extra,
    }),
  };
}

export async function waitFor(engine, submitting) {
  const submission = await submitting;
  if (submission.failure) throw new Error(JSON.stringify(submission.failure));
  return engine.submissions.wait(submission.id);
}

export const run = (engine, request) => waitFor(engine, engine.calls.submit(request));

export const again = (engine, { id }, extra = {}) =>
  engine.calls.resubmit({ token: randomUUID(), submission: id, ...extra });

export const jobsOf = (engine, { id }) => engine.calls.listJobs({ submission: id, offset: 0, limit: 100 });

/** The ids of the jobs that the scheduler has, or has had, under these tokens. */
export function jobsInPool(...tokens) {
  const question = `-constraint 'stringListMember(PerchToken, "${tokens}")' -af:j Owner`;
  return [...new Set(poolCommand('ssh', `condor_q ${question}; condor_history ${question}`).match(/^\d+\.\d+/gm))];
}
