// What the Machine preference and Site limits forms write, loaded into the pool as it is.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { Matcher } from '../../core/pool/match/matcher.ts';
import { readSnapshot } from '../../core/pool/match/snapshot.ts';
import { addLimit, readLimits, setReason } from '../../core/admin/limits.ts';
import { favourText, machineSettings, setRankTerm } from '../../core/admin/machine-rank.ts';
import { configWith, setPreemption } from '../../core/admin/preemption.ts';
import { tryRank } from '../../core/pool/match/try-rank.ts';
import { readSettings } from '../../core/pool/settings.ts';
import { applyEdits } from '../../core/text.ts';
import { jobOf, jobText } from '../support/matching.ts';
import { withSiteConfig } from '../support/site.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';

const condor = async (tool, args, cwd) => (await promisify(execFile)(join(testbed.bin, tool), args, { cwd })).stdout;
const soon = (ask) => expect.poll(ask, { timeout: 90_000, interval: 500 });
const ask = async (job, ...names) => (await condor('condor_q', [job.id, '-af', ...names])).trim();
const edited = (text, ...changes) => changes.reduce((all, change) => applyEdits(all, change(readSettings(all))), text);
const sleeper = (lines) => jobText(`executable = wait.sh\nrequest_memory = 128\nlog = job.log\n${lines}`);

/** Gives `use` a way to submit, and removes those jobs afterwards. */
async function withJobs(use) {
  const ids = [];
  async function submit(lines) {
    const folder = jobFolder({ 'wait.sh': '#!/bin/sh\nexec sleep 300\n', 'job.sub': sleeper(lines) });
    const [id] = (await condor('condor_submit', ['-terse', 'job.sub'], folder)).split('.');
    ids.push(id);
    return { id, log: () => readFileSync(join(folder, 'job.log'), 'utf8') };
  }
  try {
    await use(submit);
  } finally {
    await condor('condor_rm', ids).catch(() => {});
  }
}

describe.skipIf(noPool)('generated settings', { timeout: 300_000 }, () => {
  test('an imagetool job displaces a running one, and a larger one needs ALLOW_PSLOT_PREEMPTION', async () => {
    const machine = 'ws-01.example.test';
    const trait = { by: 'word', text: 'imagetool', anyCase: false };
    const term = favourText({ trait, points: 10, machines: [machine] });
    const snippet = edited('', (settings) => setRankTerm(settings, 0, term));
    const on = (cores, args) =>
      `requirements = Machine == "${machine}" && OpSys =!= undefined\nrequest_cpus = ${cores}\narguments = ${args}`;

    async function foreseen(text, lines) {
      const snapshot = await readSnapshot([await condor('condor_status', ['-long'])]);
      const matcher = new Matcher(snapshot, jobOf(sleeper(lines)).ad, { now: 1_800_000_000 });
      const settings = machineSettings(text);
      const question = { rank: settings.value('RANK'), traits: [], config: configWith(settings, {}) };
      const [lists] = tryRank(snapshot, question, { matcher }).jobs;
      return Object.keys(lists).find((outcome) => lists[outcome].includes(machine));
    }

    await withSiteConfig(snippet, (load) =>
      withJobs(async (submit) => {
        const running = [await submit(on(2, 'a')), await submit(on(2, 'b'))];
        for (const job of running) await soon(job.log).toContain('Job executing');
        const evicted = () => running.filter((job) => job.log().includes('Job was evicted')).length;
        const [small, large] = [on(2, '@job_2.rsp\timagetool'), on(4, `"'a b' imagetool"`)];
        await soon(() => foreseen(snippet, large)).toBe('needsSeveral');
        await soon(() => foreseen(snippet, small)).toBe('displaces');
        expect(await foreseen(snippet, on(2, 'imagetool2'))).toBeUndefined();

        const [lookalike, larger] = [await submit(on(2, '@job_2.rsp imagetool2')), await submit(large)];
        for (const job of [lookalike, larger]) await soon(() => ask(job, 'LastRejMatchReason')).toContain('no match');
        expect(evicted()).toBe(0);
        const favoured = await submit(small);
        await soon(favoured.log).toContain('Job executing');
        await soon(evicted).toBe(1);

        // The larger job can't stop one with as many points, so an ordinary job takes that slot again.
        await condor('condor_rm', [lookalike.id, favoured.id]);
        for (const job of running) await soon(() => ask(job, 'JobStatus')).toBe('2');
        const allowing = edited(snippet, (settings) => setPreemption(settings, {}, 'displacesSeveral', true));
        await soon(() => foreseen(allowing, large)).toBe('displaces');
        await load(allowing);
        await soon(larger.log).toContain('Job executing');
        await soon(evicted).toBe(2);
      }),
    );
  });

  test('the site holds a job whose own periodic_hold is false, and releases and removes others', async () => {
    const only = (action) => `LimitTest =?= "${action}"`;
    const words = 'Over the "site" limit of $(TIME): see C:\\rules\\Büro\\';
    const snippet = edited(
      '',
      (settings) => addLimit(settings, 'hold', { kind: 'running', amount: 1, only: only('hold') }),
      (settings) => setReason(settings, readLimits(settings, 'hold')[0], { text: words, isExpression: false }),
      (settings) => addLimit(settings, 'release', { kind: 'transfer', amount: 1, tries: 2, only: only('release') }),
      (settings) =>
        addLimit(settings, 'remove', {
          kind: 'held',
          amount: 1,
          only: 'LimitTest isnt undefined && NumShadowStarts >= 2',
        }),
    );
    await withSiteConfig(snippet, () =>
      withJobs(async (submit) => {
        const held = await submit('+LimitTest = "hold"\nperiodic_hold = false');
        const failing = await submit('+LimitTest = "release"\nskip_filechecks = true\ntransfer_input_files = absent');
        await soon(() => ask(held, 'JobStatus', 'PeriodicHold', 'HoldReasonCode')).toBe('5 false 26');
        expect(await ask(held, 'HoldReason')).toBe(words);
        await soon(failing.log).toContain('Job was aborted');
        expect(failing.log().match(/Its file transfer is being tried again/g)).toHaveLength(1);
        expect(failing.log()).toContain('It was held for over 1 s.');
      }),
    );
  });
});
