import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ClassAd } from '../../../core/classad/classad.ts';
import { evaluateAttribute } from '../../../core/classad/evaluation/evaluate.ts';
import { isTrue, toNumber } from '../../../core/classad/value.ts';
import { Bitset } from '../../../core/pool/match/bitset.ts';
import { Matcher } from '../../../core/pool/match/matcher.ts';
import { whenEmpty } from '../../../core/pool/match/slot.ts';
import { readSnapshot } from '../../../core/pool/match/snapshot.ts';
import { readAds } from '../../../core/classad/read-ads.ts';
import { jobOf, jobText, verdictOn } from '../../support/matching.ts';
import { jobCommands, linesOf, machineClause } from '../../support/random-jobs.ts';
import { growPool } from '../../testbed/grow-pool.ts';

const adText = (attributes) => `${linesOf(attributes)}\n\n`;

/** A later line of an ad replaces an earlier one. */
const oddities = [
  { Cpus: 1, Memory: 512 },
  { Cpus: 0, State: '"Drained"', Requirements: 'false' },
  { PartitionableSlot: 'false', SlotType: '"Static"', State: '"Claimed"', Machine: '"shared"' },
  { Memory: 'TotalMemory - TARGET.RequestCpus', Machine: '"shared"' },
  { Start: 'time() % 2 == 0 || TARGET.Big' },
  { Start: 'Start', Disk: '"full"' },
  { Start: 'Department == "aero" && !Wanted', Wanted: 0 },
  { Start: 'Big' },
];
const ads = [...growPool(45)].map((ad, at) =>
  at % 3 ? ad : `${ad.trimEnd()}\n${adText(oddities[(at / 3) % oddities.length])}`,
);

describe('across edits', async () => {
  const snapshot = await readSnapshot(ads);
  const plainAds = readAds(ads.join(''));
  const awkward = fc.constantFrom(
    'time() > 1',
    'CurrentTime % 2 == Cpus % 4',
    'State == "Unclaimed"',
    'MY.Requirements',
    'TARGET.Start',
    'size(TARGET) % 2 == 0',
    'size(MY) % 2 == 0',
    '.Memory > 9000',
    'Memory =?= MY.Requirements',
    'Mips > 20000.000000000001',
  );
  const commands = {
    ...jobCommands(fc.oneof(machineClause, machineClause, awkward)),
    rank: fc.constantFrom('KFlops', 'Memory - RequestMemory', 'HasMatlab * 5', 'Cpus > Wanted', 'time() + Cpus'),
  };
  const extras = { '+Memory': fc.constant(5000), '+Target': fc.constantFrom('[Cpus = 8]', 'undefined') };
  const edit = fc.oneof(
    ...Object.entries({ ...commands, ...extras }).map(([name, value]) => fc.record({ [name]: value })),
    fc.record({ requirements: commands.requirements }),
  );

  test('the cached answers are those of evaluating slot by slot', () => {
    const steps = fc.array(fc.tuple(edit, fc.integer({ min: 0, max: 3 })), { minLength: 3, maxLength: 6 });
    const property = fc.property(fc.record(commands), steps, (first, edits) => {
      let typed = first;
      for (const [change, now] of edits) {
        const job = jobOf(jobText(linesOf((typed = { ...typed, ...change })))).ad;
        const matcher = new Matcher(snapshot, job, { now });
        for (const view of ['now', 'empty']) {
          const slots = snapshot.slots.map(({ row }) => (view === 'now' ? plainAds[row] : whenEmpty(plainAds[row])));
          const value = (name, my, target) => evaluateAttribute(name, { my, target, now });
          const where = (holds) => slots.flatMap((slot, index) => (isTrue(holds(slot)) ? [index] : []));
          expect([...matcher.where(job.get('requirements'), view)]).toEqual(
            where((slot) => value('requirements', job, slot)),
          );
          expect([...matcher.accepting(view)]).toEqual(where((slot) => value('requirements', slot, job)));
          expect([...matcher.numbers(job.get('rank'), 'job', view)]).toEqual(
            slots.map((slot) => toNumber(value('rank', job, slot)) ?? 0),
          );
        }
      }
    });
    fc.assert(property, { seed: 4, numRuns: 60 });
  }, 60_000);

  test('an answer is reused until something that it read changes', () => {
    const answer = (texts, now) => {
      const job = new ClassAd({ Clause: 'TARGET.Memory > Least', Least: '9000', ...texts });
      return new Matcher(snapshot, job, { now }).where(job.get('clause'), 'now');
    };
    expect(answer({ Other: '1' }, 1)).toBe(answer({ Other: '2' }, 2));
    expect(answer({ Least: '9001' }, 1)).not.toBe(answer({}, 1));
  });

  test('a clause past a limit is given up, and the verdict says so every time', () => {
    const doubling = Array.from({ length: 30 }, (_, at) => `+A${at} = A${at + 1} + A${at + 1}`).join('\n');
    const text = jobText(`${doubling}\n+A30 = TARGET.Disk\nrequirements = A0 > 0`);
    expect(verdictOn(snapshot, text)).toMatchObject({ fit: 0, unknown: expect.stringContaining('steps') });
    expect(verdictOn(snapshot, text).unknown).toContain('steps');
    expect(verdictOn(snapshot, jobText()).unknown).toBeUndefined();
  });
});

describe('one slot', () => {
  const slot = {
    Name: '"slot1@pc"',
    OpSys: '"LINUX"',
    Arch: '"X86_64"',
    HasFileTransfer: true,
    Disk: 1e6,
    Memory: 4096,
    State: '"Unclaimed"',
    Start: true,
    Requirements: 'START',
  };
  const partitionable = { PartitionableSlot: true, TotalSlotMemory: 4096 };
  const [free, busy, refuses, never] = [
    [1, 1, 0],
    [1, 0, 0],
    [0, 0, 1],
    [0, 0, 0],
  ];

  test.each([
    ['unclaimed', {}, free],
    ['claimed', { State: '"Claimed"' }, busy],
    ['claimed, and open only when unclaimed', { State: '"Claimed"', Start: 'State == "Unclaimed"' }, busy],
    ['draining', { State: '"Drained"', Requirements: false }, busy],
    ['draining, and closed to the user', { State: '"Drained"', Requirements: false, Start: 'Owner == "bob"' }, refuses],
    ['with its owner', { State: '"Owner"', Start: false }, refuses],
    ['with its owner, who lets the user in', { State: '"Owner"', Start: 'Owner == "alice"' }, free],
    ['asleep', { Offline: true }, busy],
    ['partitionable and nearly full', { ...partitionable, Memory: 100 }, busy],
    ['partitionable and too small', { ...partitionable, Memory: 100, TotalSlotMemory: 1000 }, never],
    ['static and too small', { Memory: 100, TotalSlotMemory: 4096 }, never],
    ['dynamic', { DynamicSlot: true }, never],
  ])('%s', async (_, change, expected) => {
    const verdict = verdictOn(await readSnapshot([adText({ ...slot, ...change })]), jobText('request_memory = 2 GB'));
    expect([verdict.fit, verdict.free, verdict.refuse]).toEqual(expected);
  });

  test('each of a thousand machines is judged by its own GPU', async () => {
    const withGpu = (at) => ({
      ...slot,
      Name: `"slot1@pc${at}"`,
      AvailableGPUs: `{ GPUs_${at} }`,
      [`GPUs_${at}`]: `[ Capability = ${at % 10} ]`,
    });
    const pool = await readSnapshot(Array.from({ length: 1000 }, (_, at) => adText(withGpu(at))));
    expect(verdictOn(pool, jobText('request_gpus = 1\nrequire_gpus = Capability >= 7')).free).toBe(300);
  });

  test('an empty pool fits nothing', async () => {
    expect(verdictOn(await readSnapshot([]), jobText())).toMatchObject({ machines: 0, fit: 0 });
  });
});

test('a bitset counts the groups that have a member', () => {
  const group = fc.tuple(fc.integer({ min: 1, max: 80 }), fc.array(fc.nat(79), { maxLength: 3 }));
  const property = fc.property(fc.array(group), (groups) => {
    const places = groups.flatMap(([size, members]) =>
      Array.from({ length: size }, (_, at) => ({ isMember: members.includes(at), isLast: at === size - 1 })),
    );
    const bits = (name) => Bitset.where(places.length, (at) => places[at][name]);
    const filled = groups.filter(([size, members]) => members.some((member) => member < size));
    expect(bits('isMember').countGroups(bits('isLast'))).toBe(filled.length);
    expect(Bitset.all(places.length).count()).toBe(places.length);
  });
  fc.assert(property, { seed: 4 });
});
