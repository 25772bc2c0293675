import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatArguments, formatEnvironment } from '../../../core/submit/arguments.ts';
import { splitAdWords } from '../../../core/classad/ad-words.ts';
import { literal } from '../../../core/submit/literal.ts';
import { awkwardText, macroSoup } from '../../unit/submit/arbitraries.ts';
import { jobFolder, noPool } from '../../support/testbed.ts';
import { perchJobs, realJobs } from './dry-run.ts';

const files = {
  'settings.inc': 'first = $(first), inside\r\nsecond = 2\ninclude : data/.more',
  'data/.more': 'third = 3',
  'queue.inc': 'queue\n',
  'loop.inc': 'include : loop.inc\n',
  'rows.txt': '1,2\r\n  3 4 5  \r\n#6,7\r\n\r\n8\r\n9,\\\r\n10',
  'empty.txt': '',
  'units.txt': 'a b,c\x1Fd e\n',
  'table.csv': 'name, speed\nwing tip,10\n"a,b",20\nshort\n',
  ...Object.fromEntries(
    ['a.txt', 'B.txt', 'b.dat', 'c(1)+.txt', '.hidden', 's p', 'sub/deep.txt'].map((name) => [`data/${name}`, '']),
  ),
};

const cases = readFileSync(join(import.meta.dirname, 'language-cases.txt'), 'utf8')
  .split(/^=== /m)
  .slice(1)
  .map((entry) => [entry.slice(0, entry.indexOf('\n')), entry.slice(entry.indexOf('\n') + 1)]);

const PROGRAM = 'executable = /bin/true\n';

/** `description` reaches the job ad as a string, whatever is in it, so it shows what a value expands to. */
async function compare(text) {
  const folder = jobFolder({ ...files, 'job.sub': text });
  const real = await realJobs(folder, ['ProcId', 'JobDescription']);
  expect(await perchJobs(folder, text, (job) => [BigInt(job.process), job.value('description') || undefined])).toEqual(
    real,
  );
  return real;
}

describe.skipIf(noPool)('the submit language, against a dry run', () => {
  test.each(cases)('%s', async (_, body) => {
    await compare(PROGRAM + body);
  });

  test('CRLF, tabs and no final newline', async () => {
    expect(await compare(`${PROGRAM}\tDESCRIPTION\t=\ta \\ \r\n\t$(v)\t\r\nQUEUE\tv\tin\t(\r\nx\r\n)`)).toEqual([
      [0n, 'a x'],
    ]);
  });

  test('random mixtures of macro syntax', async () => {
    const rows = fc.sample(macroSoup, { seed: 3, numRuns: 1500 });
    const macros = 'a = 1\nb = x$(a)\nd = $\no = $(\nc = )\na1 = nested\n';
    const real = await compare(
      `${PROGRAM}${macros}description = <$(Item)>\nqueue from (\n${rows.map((row) => `-${row}-`).join('\n')}\n)\n`,
    );
    expect(real).toHaveLength(rows.length);
  });

  test('any arguments and environment reach the job ad unchanged', async () => {
    const lists = fc.sample(fc.array(awkwardText, { maxLength: 5 }), { seed: 4, numRuns: 600 });
    const job = (args) =>
      `arguments = ${formatArguments(args.map(literal))}\n` +
      `environment = ${formatEnvironment([{ name: 'V', value: literal(args.join('|')) }])}\nqueue\n`;
    const real = await realJobs(jobFolder({ 'job.sub': PROGRAM + lists.map(job).join('') }), [
      'Arguments',
      'Environment',
    ]);
    expect(real.map((values) => values.map(splitAdWords))).toEqual(
      lists.map((args) => [args, [`V=${args.join('|')}`]]),
    );
  });
});
