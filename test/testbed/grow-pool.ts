// Slot ads in `condor_status -long` form, varied from the test bed's four. Usage: node grow-pool.ts N [SEED]
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const starts = [
  ...Array(6).fill('true'),
  'TARGET.Owner =!= "bob"',
  'KeyboardIdle > 15 * 60 && (LoadAvg - CondorLoadAvg) <= 0.3',
  'TARGET.RequestMemory <= 8192',
  'TARGET.Department =?= "aero" || ClockMin >= 1080',
];

/** Yields each ad as text, with the blank line that ends it. One seed always gives the same pool. */
export function* growPool(count, seed = 1) {
  const models = readFileSync(join(import.meta.dirname, 'four-machines.ads'), 'utf8')
    .trim()
    .split(/\r?\n\r?\n/)
    .map((ad) => Object.fromEntries(ad.split(/\r?\n/).map((line) => line.split(/ = (.*)/, 2))));
  let state = seed;
  const between = (from, to) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return from + Math.floor((state / 2 ** 32) * (to - from));
  };
  const pick = (items) => items[between(0, items.length)];

  for (let number = 0; number < count; number++) {
    const host = `pc-${String(number).padStart(5, '0')}.example.test`;
    const cpus = pick([2, 4, 8, 16, 32, 64]);
    const memory = 1024 * pick([4, 8, 16, 32, 64, 256]) - between(0, 300);
    const disk = between(1e7, 1e9);
    const ad = {
      ...pick(models),
      Name: `"slot1@${host}"`,
      Machine: `"${host}"`,
      FileSystemDomain: `"${host}"`,
      MyAddress: `"<127.0.0.1:19618?sock=pc${number}>"`,
      Start: pick(starts),
      Cpus: cpus,
      TotalSlotCpus: cpus,
      TotalCpus: `${cpus}.0`,
      Memory: memory,
      TotalSlotMemory: memory,
      TotalMemory: memory,
      Disk: disk,
      TotalDisk: disk,
      TotalSlotDisk: `${disk}.0`,
      KFlops: between(400_000, 3_000_000),
      Mips: between(4000, 40_000),
      KeyboardIdle: between(0, 4000),
      LoadAvg: (between(0, 61) / 100).toFixed(2),
      ...(between(0, 10) < 3 && { HasMatlab: 'true' }),
    };
    const lines = Object.entries(ad).map(([name, value]) => `${name} = ${value}\n`);
    yield `${lines.join('')}\n`;
  }
}

if (import.meta.main) {
  const [count, seed = 1] = process.argv.slice(2).map(Number);
  if (!Number.isInteger(count) || !Number.isInteger(seed)) {
    console.error('Usage: node test/testbed/grow-pool.ts N [SEED]');
    process.exit(2);
  }
  for (const ad of growPool(count, seed)) if (!process.stdout.write(ad)) await once(process.stdout, 'drain');
}
