import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitAdWords } from '../../core/classad/ad-words.ts';
import { itemFileText, writeItems } from '../../core/forms/sweep/items.ts';
import { awkwardRow, withRuns } from '../support/sweeps.ts';
import { jobFolder, noPool } from '../support/testbed.ts';
import { realJobs } from './submit/dry-run.ts';

const start = `executable = /bin/echo
arguments = $(a) --b=$(b) $(c1)
environment = "CELL=$(b)"
queue
`;

test.skipIf(noPool).each([
  [['a', 'b', 'c1'], undefined, /(?!)/],
  [['a', 'b', 'c1'], 'rows.items', /(?!)/],
  // Without quotes there are no twins, so the last column is a row's last field.
  [['b', 'c1', 'a'], 'rows.items', /['"]/],
])(
  'awkward cells of %j reach condor_submit’s arguments and environment unchanged, from %s',
  async (columns, file, leftOut) => {
    const rows = fc.sample(
      awkwardRow(3).filter((row) => !leftOut.test(row.join())),
      { seed: 5, numRuns: 400 },
    );
    const table = { columns, rows };
    const folder = jobFolder({
      'job.sub': withRuns(start, { table, file }),
      'rows.items': itemFileText(writeItems(table).lines),
    });
    const jobs = await realJobs(folder, ['Arguments', 'Environment']);
    const cells = rows.map((row) => Object.fromEntries(columns.map((name, place) => [name, row[place]])));
    expect(jobs.map((job) => job.map(splitAdWords))).toEqual(
      cells.map(({ a, b, c1 }) => [[a, `--b=${b}`, c1], [`CELL=${b}`]]),
    );
  },
);
