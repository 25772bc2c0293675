import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { setInsist } from '../../../core/forms/machines/insist.ts';
import { Matcher } from '../../../core/pool/match/matcher.ts';
import { firstMachines, negotiatorOf, slotsInOrder } from '../../../core/pool/match/negotiator.ts';
import { preferredByInWords, rankOutcome } from '../../../core/pool/match/preference-words.ts';
import { preference } from '../../../core/pool/match/preference.ts';
import { readSnapshot } from '../../../core/pool/match/snapshot.ts';
import { edited, jobOf, jobText, verdictOn } from '../../support/matching.ts';

const NOW = 1_800_000_000;
const slot = (machine, Cpus, Memory, more = {}) =>
  Object.entries({
    Name: `"slot1@${machine}"`,
    Machine: `"${machine}"`,
    OpSys: '"LINUX"',
    Arch: '"X86_64"',
    State: '"Unclaimed"',
    PartitionableSlot: true,
    HasFileTransfer: true,
    Requirements: 'TARGET.RequestCpus <= Cpus',
    SlotID: 1,
    Rank: 0,
    KFlops: 1000,
    Disk: 1000,
    Cpus,
    Memory,
    TotalSlotCpus: Cpus,
    TotalSlotMemory: Memory,
    ...more,
  })
    .map(([name, value]) => `${name} = ${value}\n`)
    .join('') + '\n';

const small = slot('small', 2, 4096);
const large = slot('large', 8, 64000);
const matcherOf = async (ads, text) => new Matcher(await readSnapshot(ads), jobOf(text).ad, { now: NOW });
const order = async (ads, lines, config = {}) =>
  slotsInOrder(await matcherOf(ads, jobText(lines)), negotiatorOf(config)).map((name) => name.slice(6));
async function ask(ads, lines, config = {}) {
  const matcher = await matcherOf(ads, jobText(lines));
  return preference(matcher.snapshot, { config }, { matcher });
}

describe("the pool's order", () => {
  test("goes by its own rank, then the job's, then speed", async () => {
    const ads = [large, small, slot('quick', 2, 4096, { KFlops: 9000 })];
    expect(await order(ads, 'rank = Memory')).toEqual(['quick', 'small', 'large']);
    expect(await order(ads, 'rank = -KFlops')).toEqual(['small', 'quick', 'large']);
    expect(await order(ads, 'rank = Memory', { NEGOTIATOR_PRE_JOB_RANK: '' })).toEqual(['large', 'quick', 'small']);
  });

  test('puts a slot last where its rank has no value, and rounds as the negotiator does', async () => {
    const ads = [large, slot('small', 2, 4096, { Cost: 5 })];
    expect(await order(ads, '', { NEGOTIATOR_PRE_JOB_RANK: '-Cost' })).toEqual(['small', 'large']);
    expect(await order(ads, '', { NEGOTIATOR_PRE_JOB_RANK: 'Cpus == 2' })).toEqual(['small', 'large']);
    expect(await order(ads, 'rank = -Cpus', { NEGOTIATOR_PRE_JOB_RANK: '1e9 + Cpus' })).toEqual(['small', 'large']);
  });

  test('the first few machines are those of a full sort', () => {
    const items = fc.array(fc.record({ slot: fc.record({ machine: fc.nat(9) }), key: fc.nat(5) }), { size: 'medium' });
    const byKey = (a, b) => a.key - b.key;
    const agrees = (all) => {
      const sorted = [...Map.groupBy(all.toSorted(byKey), (item) => item.slot.machine).values()];
      expect(firstMachines(all, byKey, 3)).toEqual(sorted.slice(0, 3).map(([first]) => first));
    };
    fc.assert(fc.property(items, agrees), { seed: 1 });
  });
});

describe('what becomes of a rank', () => {
  test.each([
    [
      [small, large],
      {},
      "won't count: the pool picks the smallest machine that fits, so the job gets small and not large",
    ],
    [[large, slot('most', 8, 99000, { KFlops: 1 })], { NEGOTIATOR_PRE_JOB_RANK: '' }, 'counts: it puts most first'],
    [[small, large], { NEGOTIATOR_PRE_JOB_RANK: 'Memory' }, 'would pick large anyway'],
    [[small, slot('large', 8, 64000, { Cpus: 0 })], {}, 'large is busy'],
  ])('is said in a sentence (%#)', async (ads, config, sentence) => {
    expect(rankOutcome(await ask(ads, 'rank = Memory', config)).sentence).toContain(sentence);
  });

  test('no rank, no sentence and nothing to insist on', async () => {
    const found = await ask([small, large], '');
    expect([rankOutcome(found), found.wish, found.liked, found.isPoolOrderRead]).toEqual([
      undefined,
      undefined,
      [],
      false,
    ]);
  });

  test('a full machine that prefers the job makes room, as far as the pool allows', async () => {
    const keen = { Rank: 'TARGET.Args =?= "imagetool"' };
    const running = { ...keen, PartitionableSlot: false, DynamicSlot: true, State: '"Claimed"', CurrentRank: 0 };
    const piece = slot('large', 1, 128, running);
    const ads = [small, slot('large', 2, 64000, { ...keen, Cpus: 0 }), piece, piece];
    const first = async (lines, config) => (await ask(ads, `arguments = imagetool\n${lines}`, config)).picked[0].name;
    expect(await first('')).toBe('large');
    expect(await first('', { NEGOTIATOR_CONSIDER_PREEMPTION: 'False' })).toBe('small');
    expect(await first('request_cpus = 2')).toBe('small');
    expect(await first('request_cpus = 2', { ALLOW_PSLOT_PREEMPTION: 'True' })).toBe('large');
    expect(await first('arguments = other')).toBe('small');
    expect(preferredByInWords(await ask(ads, 'arguments = imagetool'))).toContain('would stop a running job');
  });
});

describe('insisting', () => {
  test.each([
    ['Memory', 'TARGET.TotalSlotMemory >= 61440'],
    ['Memory + Cpus', 'TARGET.TotalSlotCpus >= 8'],
    ['KFlops', 'TARGET.KFlops >= 2400000'],
    ['-Memory', 'TARGET.Machine == "small"'],
  ])('on rank %s', async (rank, wish) => {
    const ads = [slot('small', 2, 4096, { KFlops: 2412345 }), slot('large', 8, 64000, { Memory: 100, Cpus: 1 })];
    expect((await ask(ads, `rank = ${rank}`)).wish).toBe(wish);
  });

  test('a job that fits only after the lapse is not called hopeless, nor ready to start', async () => {
    const snapshot = await readSnapshot([small, large]);
    const verdict = (wish, lines) =>
      verdictOn(
        snapshot,
        edited(jobText(lines), (doc) => setInsist(doc, { wish, seconds: 600 })),
        NOW,
      );
    expect(verdict('Cpus > 99')).toMatchObject({ fit: 2, waitSeconds: 600, slots: [] });
    expect(verdict('Cpus > 4')).toMatchObject({ fit: 1, waitSeconds: undefined, slots: ['slot1@large'] });
    expect(verdict('Cpus > 4', 'request_cpus = 99')).toMatchObject({ fit: 0, waitSeconds: undefined });
  });
});
