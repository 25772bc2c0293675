// A job's rows, where they are in a file and not in its text.
import { findQueue } from '../../core/submit/edit.ts';
import { basename } from '../../core/submit/paths.ts';
import { listedTable, listedText, type DelimitedText } from '../../core/forms/sweep/delimited.ts';
import { itemFileText, writeItems } from '../../core/forms/sweep/items.ts';
import { definedNames } from '../../core/forms/sweep/names.ts';
import type { Target } from '../../core/forms/sweep/place-rows.ts';
import { sweepLimits, type Table } from '../../core/forms/sweep/table.ts';
import { withoutAsking } from '../../core/forms/sweep/understand.ts';
import { withTable } from '../../core/forms/runs/write-runs.ts';
import { plural } from '../../core/words.ts';
import { perch } from '../state/bridge.ts';
import { computer } from '../state/computer.ts';
import { notices } from '../state/notices.svelte.ts';
import { readText } from '../state/text-files.svelte.ts';
import type { JobDocument } from './job.svelte.ts';
import { tabs } from './tabs.svelte.ts';

export interface ListReading {
  source: DelimitedText & { title: string };
  target: Target;
  use: (table: Table) => Promise<void>;
}

/** The item file that now holds the rows, if they are too many to stand in the text. */
export async function keepRows(table: Table): Promise<string | undefined> {
  if (table.rows.length <= sweepLimits.inlineRows) return undefined;
  // Old item files make way for new ones, but never one that another tab reads.
  const inUse = tabs.all.flatMap(({ text }) => text.match(/\b[\da-f]{16}\.items\b/g) ?? []);
  return perch.keepItems({ text: itemFileText(writeItems(table).lines), inUse });
}

/** Turns the file that the queue statement lists into the job's table. */
export async function readListAsTable(job: JobDocument, path: string): Promise<void> {
  const queue = findQueue(job.doc);
  const file = await readText(path);
  const isStillThere = (): boolean => findQueue(job.doc)?.text === queue?.text;
  if (!file || !queue || !isStillThere()) return;
  const title = basename(path, computer.platform);
  const source = { title, ...listedText(queue, file.text) };
  const target: Target = { way: 'append', table: listedTable(queue), taken: definedNames(job.doc) };

  async function use(table: Table): Promise<void> {
    const file = await keepRows(table);
    if (!isStillThere()) return;
    job.model.replace(withTable(job.doc, { mode: 'table', count: queue!.count, table, file }).text);
    notices.show(`The job now holds a copy of the ${plural(table.rows.length, 'row')} of ${title}.`);
  }

  job.page = 'runs';
  const table = withoutAsking(source, target);
  if (table) await use(table);
  else job.listReading = { source, target, use };
}
