import { expect, test } from 'vitest';
import { analyze } from '../../../core/analysis/analyze.ts';
import { fittedMemoryRule, readFailureRules } from '../../../core/forms/failure/failure.ts';
import { readMemoryRule } from '../../../core/forms/failure/limits.ts';
import { memoryStepsInWords, ruleInWords } from '../../../core/forms/failure/words.ts';
import { setRequest } from '../../../core/forms/machines/resources.ts';
import { largestMemory } from '../../../core/pool/match/verdict.ts';
import { Matcher } from '../../../core/pool/match/matcher.ts';
import { readSnapshot } from '../../../core/pool/match/snapshot.ts';
import { simulate } from '../../../core/policy/simulate.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { applyEdits } from '../../../core/text.ts';
import { edited, fourMachines, jobOf, jobText, linuxSubmitter, plainWorld } from '../../support/matching.ts';
import { firstAd, withRules } from '../../support/rules.ts';

const GB = 1024;
const pool = await fourMachines();
const anywhere = 'OpSys =!= undefined && Arch =!= undefined';
const job = (gigabytes, requirements = anywhere) =>
  jobText(`request_memory = ${gigabytes} GB\nrequirements = ${requirements}`);
const ruled = (text, mostMb?) => withRules(text, [{ when: 'memory', doublings: 2, mostMb }]);
const largest = (text, snapshot = pool) => largestMemory(new Matcher(snapshot, jobOf(text).ad, { now: 1_800_000_000 }));
const requests = (text) => simulate(firstAd(text), { kind: 'memory' });

test.for([
  ['any machine', job(40), 64 * GB],
  ['the Linux machine', job(1, 'OpSys == "LINUX"'), 32 * GB],
  ['one machine', job(1, `${anywhere} && Machine == "ws-01.example.test"`), 16 * GB],
  [
    'any machine, after insisting on one',
    job(1, `${anywhere} && (Machine == "ws-01.example.test" || time() - QDate > 60)`),
    64 * GB,
  ],
  ['no machine', job(100), undefined],
])('the most memory for a job that may run on %s', ([, text, wanted]) => expect(largest(text)).toBe(wanted));

test('the most memory is what a machine will really give one job', async () => {
  const machine = (memory, start) =>
    readSnapshot([
      `Name = "a"\nMachine = "a"\nOpSys = "LINUX"\nArch = "X86_64"\nHasFileTransfer = true\nCpus = 1\nDisk = 9999999\nMemory = ${memory}\nRequirements = ${start}\n`,
    ]);
  expect(largest(job(1), await machine(64300, 'true'))).toBe(64256);
  expect(largest(job(1), await machine(64300, 'TARGET.RequestMemory <= 8192'))).toBe(8192);
  expect(largest(job(1), { ...pool, isSample: true })).toBeUndefined();
});

test.for([
  [8, [8, 16, 32], 'From 8 GB up to 32 GB. If'],
  [40, [40, 64], 'From 40 GB up to 64 GB, the most that a machine for this job has.'],
  [64, [64], 'It starts at 64 GB and no machine for this job has more, so it is held with no retry.'],
])('from %s GB, in a pool whose largest machine has 64', ([first, steps, sentence]) => {
  const text = edited(ruled(job(1), 64 * GB), (doc) => setRequest(doc, 'request_memory', String(first)));
  const rule = readMemoryRule(parseDocument(text));
  expect(requests(text)).toMatchObject({ end: 'held', memoryMb: steps.map((step) => step * GB) });
  expect(memoryStepsInWords(rule, first * GB, 64 * GB)).toContain(sentence);
  expect(ruleInWords(rule, [rule])).toContain(steps.length > 1 ? 'at most 64 GB' : 'it is held');
  expect(withRules(text, [])).toBe(job(first));
});

test('a rule that was written with no pool says so, draws a warning in one, and is fitted to it', () => {
  const text = ruled(job(40));
  const rule = readMemoryRule(parseDocument(text));
  expect(memoryStepsInWords(rule, 40 * GB, undefined)).toMatch(/up to 160 GB, and it would wait for ever if/);
  expect(memoryStepsInWords(rule, 40 * GB, 64 * GB)).toMatch(/wait for ever: no machine for this job has over 64 GB/);
  const warnings = (of) =>
    analyze(of, plainWorld(linuxSubmitter), pool).diagnostics.filter((each) => each.rule === 'memory-beyond-pool');
  const fitted = applyEdits(text, warnings(text)[0].fixes[0].edits);
  expect(requests(fitted).memoryMb).toEqual([40 * GB, 64 * GB]);
  expect(warnings(fitted)).toEqual([]);
  expect(fittedMemoryRule(parseDocument(ruled(job(8))), 64 * GB)).toEqual([]);
});

test('a rule that Perch wrote without a ceiling still reads as that rule', () => {
  const text =
    jobText(`request_memory = ifThenElse(isUndefined(MemoryProvisioned), FirstRequestMemory, min({4 * FirstRequestMemory, ifThenElse(LastHoldReasonSubCode =?= 102 || LastHoldReasonCode =?= 34, 2, 1) * MemoryProvisioned}))
+FirstRequestMemory = 1024
periodic_hold = JobStatus == 2 && JobCurrentStartExecutingDate >= JobCurrentStartDate && MemoryUsage > MemoryProvisioned
periodic_release = (HoldReasonSubCode =?= 102 || HoldReasonCode =?= 34) && MemoryProvisioned < 4 * FirstRequestMemory && NumJobStarts - NumJobCompletions < 20`);
  expect(readFailureRules(parseDocument(text))).toContainEqual({ when: 'memory', doublings: 2 });
});
