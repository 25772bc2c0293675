import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { evaluate } from '../../../core/classad/evaluation/evaluate.ts';
import { parseExpression } from '../../../core/classad/parse.ts';
import { Matcher } from '../../../core/pool/match/matcher.ts';
import { preferredByInWords } from '../../../core/pool/match/preference-words.ts';
import { preference } from '../../../core/pool/match/preference.ts';
import { readSnapshot } from '../../../core/pool/match/snapshot.ts';
import { favourText, machineSettings, readRankTerms, setRankTerm } from '../../../core/admin/machine-rank.ts';
import { configWith, setPreemption } from '../../../core/admin/preemption.ts';
import { tryRank } from '../../../core/pool/match/try-rank.ts';
import { applyEdits } from '../../../core/text.ts';
import { jobOf, jobText } from '../../support/matching.ts';

const word = { by: 'word', text: 'imagetool', anyCase: false };
const withTerm = (text, index, term) => applyEdits(text, setRankTerm(machineSettings(text), index, term));
const written = (...favours) => favours.reduce((text, favour, at) => withTerm(text, at, favourText(favour)), '');
const favoursIn = (text) => readRankTerms(machineSettings(text)).map(({ favour }) => favour);

describe('a generated RANK', () => {
  const text = written(
    { trait: word, points: 10, machines: [] },
    { trait: { by: 'owner', text: 'Bob' }, points: 5, machines: [] },
    { trait: { by: 'tag', attribute: 'Project', text: 'bridge' }, points: 2, machines: [] },
  );
  const { expr } = parseExpression(machineSettings(text).value('RANK'));

  test.each([
    ['arguments = @job_2.rsp imagetool', 10n],
    ['arguments = "imagetool \'a b\'"', 10n],
    ['arguments = "a \'imagetool\'"', 10n],
    ['arguments = @job_2.rsp imagetool2', 0n],
    ['arguments = "\'no imagetool here\'"', 0n],
    ['arguments = a,imagetool', 0n],
    ['', 0n],
    ['+Project = "Bridge"', 2n],
    ['+Project = 7\narguments = imagetool', 10n],
  ])('scores %j', (lines, points) => {
    expect(evaluate(expr, { target: jobOf(jobText(lines)).ad })).toBe(points);
  });

  test('reads back as it was written, whatever was typed', () => {
    const typed = fc
      .array(fc.constantFrom('a', 'é', '$(X)', '$', '\\', '"', ' ', '#', '+', ')'))
      .map((all) => all.join(''));
    const trait = fc.oneof(
      fc.record({ by: fc.constant('word'), text: typed.map((all) => all.replace(/[ "]/g, '')), anyCase: fc.boolean() }),
      fc.record({ by: fc.constant('owner'), text: typed }),
      fc.record({ by: fc.constant('tag'), text: typed, attribute: fc.constant('Project') }),
    );
    const favour = fc.record({ trait, points: fc.integer({ min: 1, max: 99 }), machines: fc.subarray(['a.b', 'c.d']) });
    const readsBack = (favours) => void expect(favoursIn(written(...favours))).toEqual(favours);
    fc.assert(fc.property(fc.array(favour, { maxLength: 3 }), readsBack), { seed: 7 });
  });
});

test('hand-written terms are read, and keep their bytes', () => {
  const text = '# ours\r\nrank = 2*IsUrgent + (Owner=="bob")*3 + \\\r\n  Memory/1024\r\nSTART = true\r\n';
  expect(favoursIn(text)).toEqual([
    undefined,
    { trait: { by: 'owner', text: 'bob' }, points: 3, machines: [] },
    undefined,
  ]);
  expect(withTerm(withTerm(text, 3, '1'), 3, '')).toBe(text);
  expect(favoursIn('RANK = TARGET.Arguments == "imagetool"')).toEqual([undefined]);
  expect(favoursIn(withTerm('RANK = Owner == "bob"', 1, '2'))[0].trait.text).toBe('bob');
});

test("a switch is written where it differs from the pool's", () => {
  const pool = { ALLOW_PSLOT_PREEMPTION: 'true' };
  const set = (text, config, isOn) =>
    applyEdits(text, setPreemption(machineSettings(text), config, 'displacesSeveral', isOn));
  expect(configWith(machineSettings(set('', pool, false)), pool)).toEqual({ ALLOW_PSLOT_PREEMPTION: 'false' });
  expect(set(set('', {}, true), {}, false)).toBe('');
});

describe('a full machine', () => {
  const ad = (name, cpus, more) =>
    `Name = "${name}@a"\nMachine = "a"\nSlotID = 1\nCpus = ${cpus}\nMemory = 4096\nDisk = 99999999\nOpSys = "LINUX"\nArch = "X86_64"\nHasFileTransfer = true\nRequirements = TARGET.RequestCpus <= MY.Cpus\n${more}\n\n`;
  const rank = favourText({ trait: word, points: 10, machines: [] });

  async function matched(lines, running, installed = '0') {
    const snapshot = await readSnapshot([
      ad('slot1', 0, `PartitionableSlot = true\nTotalSlotCpus = 2\nState = "Unclaimed"\nRank = ${installed}`),
      ...[1, 2].map((at) => ad(`slot1_${at}`, 1, `DynamicSlot = true\nState = "Claimed"\n${running}`)),
    ]);
    return { snapshot, matcher: new Matcher(snapshot, jobOf(jobText(lines)).ad, { now: 0 }) };
  }

  test.each([
    ['displaces', '', 'CurrentRank = 0.0', {}],
    ['waits', '', 'CurrentRank = 10.0', {}],
    ['waits', '', 'RetirementTimeRemaining = 60', {}],
    ['waits', '', '', { NEGOTIATOR_CONSIDER_PREEMPTION: 'false' }],
    ['needsSeveral', 'request_cpus = 2', '', {}],
    ['displaces', 'request_cpus = 2', '', { ALLOW_PSLOT_PREEMPTION: 'true' }],
  ])('%s: %j, %j, %j', async (outcome, lines, running, config) => {
    const job = await matched(lines, running);
    const none = { free: [], displaces: [], needsSeveral: [], waits: [] };
    expect(tryRank(job.snapshot, { rank, traits: [word], config }, job).jobs).toEqual([
      none,
      { ...none, [outcome]: ['a'] },
    ]);
  });

  test('is said to prefer a job even when it has no room, unless it likes every job as much', async () => {
    const said = async (installed) => {
      const job = await matched('arguments = imagetool', 'CurrentRank = 10.0', installed);
      return preferredByInWords(preference(job.snapshot, { config: {} }, job));
    };
    expect([await said(rank), await said('10')]).toEqual([expect.stringMatching(/^a prefers .*RANK\)\.$/), undefined]);
  });
});
