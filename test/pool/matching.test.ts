// Perch reads the submit file and matches it. The real condor_submit makes the job, and the real condor_q matches that.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { parseExpression } from '../../core/classad/parse.ts';
import { Matcher } from '../../core/pool/match/matcher.ts';
import { readSnapshot } from '../../core/pool/match/snapshot.ts';
import { jobText } from '../support/matching.ts';
import { jobCommands, linesOf } from '../support/random-jobs.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';
import { growPool } from '../testbed/grow-pool.ts';
import { dryRun, readWithPerch } from './job-ad/dry-run.ts';
import { publicFiles, samples } from './job-ad/public-files.ts';

const SLOTS = 200;

describe.skipIf(noPool)('matching on a grown pool', () => {
  let poolFile;
  let snapshot;
  beforeAll(async () => {
    const ads = [...growPool(SLOTS, 7)].join('');
    poolFile = join(jobFolder({ 'pool.ads': ads }), 'pool.ads');
    snapshot = await readSnapshot([ads]);
  });

  function byCondor(ad, folder) {
    ad.setValue('Owner', 'alice');
    const jobFile = join(folder, 'job.ad');
    writeFileSync(jobFile, [...ad.names()].map((name) => `${name} = ${ad.text(name)}\n`).join(''));
    const args = ['-analyze:summary', '-reverse', '-wide', '-jobads', jobFile, '-slotads', poolFile];
    const table = execFileSync(join(testbed.bin, 'condor_q'), args, { encoding: 'utf8' });
    const rows = [...table.matchAll(/^(slot1@\S+) +\w+ +(\d) +(\d) /gm)];
    expect(rows).toHaveLength(SLOTS);
    const where = (column) => rows.filter((row) => row[column] === '1').map((row) => row[1]);
    return { accepting: where(2), wanted: where(3) };
  }

  function byPerch(ad) {
    const matcher = new Matcher(snapshot, ad, { now: Math.floor(Date.now() / 1000) });
    const names = (slots) => Array.from(slots, (index) => snapshot.slots[index].name);
    const wanted = matcher.where(parseExpression('MY.Requirements').expr, 'now');
    return { accepting: names(matcher.accepting('now')), wanted: names(wanted) };
  }

  /** The number of slots that match both ways, or undefined where there is no job to compare. */
  async function compare(name, file) {
    const { made, expansion } = await readWithPerch(file);
    const [real] = expansion.runsCommands.length ? [] : (dryRun(file, {}).ads ?? []);
    if (!real) return undefined;
    const ours = byPerch(made[0].ad);
    expect(ours, name).toEqual(byCondor(real, dirname(file)));
    return ours.wanted.filter((slot) => ours.accepting.includes(slot)).length;
  }

  test('150 seeded random jobs match the same slots, both ways', async () => {
    const counts = [];
    for (const commands of fc.sample(fc.record(jobCommands()), { seed: 4, numRuns: 150 })) {
      const text = jobText(linesOf(commands));
      counts.push(await compare(text, join(jobFolder({ 'job.sub': text }), 'job.sub')));
    }
    expect(counts).not.toContain(undefined);
    expect(new Set(counts).size).toBeGreaterThan(10);
  });

  test.skipIf(!samples)('public submit files match the same slots, both ways', async () => {
    const counts = [];
    for await (const { name, file } of publicFiles()) counts.push(await compare(name, file));
    console.info({ compared: counts.filter((count) => count !== undefined).length });
    expect(counts.filter(Boolean).length).toBeGreaterThan(10);
  });
});
