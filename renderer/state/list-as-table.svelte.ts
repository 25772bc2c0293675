import { findQueue } from '../../core/submit/edit.ts';
import { basename } from '../../core/submit/paths.ts';
import type { DelimitedText } from '../../core/sweep/delimited.ts';
import { listedTable, listedText } from '../../core/sweep/listed-rows.ts';
import { definedNames } from '../../core/sweep/names.ts';
import type { Target } from '../../core/sweep/place-rows.ts';
import type { Table } from '../../core/sweep/table.ts';
import { withoutAsking } from '../../core/sweep/without-asking.ts';
import { withTable } from '../../core/sweep/write-table.ts';
import { editBetween } from '../../core/text.ts';
import { plural } from '../../core/words.ts';
import { computer } from './computer.ts';
import { draft } from './draft.svelte.ts';
import { keepRows } from './kept-rows.ts';
import { navigation } from './navigation.svelte.ts';
import { notices } from './notices.svelte.ts';
import { readText } from './read-text.ts';

interface Pending {
  source: DelimitedText & { title: string };
  target: Target;
  use: (table: Table) => Promise<void>;
  generation: number;
}

/** Turns the file that the queue statement lists into the job's table. */
class ListAsTable {
  #pending: Pending | undefined = $state.raw();

  /** A reading that waits for the user's answers, which the Runs step asks for. */
  get pending(): Pending | undefined {
    return this.#pending?.generation === draft.generation ? this.#pending : undefined;
  }

  close(): void {
    this.#pending = undefined;
  }

  async read(path: string): Promise<void> {
    const { generation } = draft;
    const queue = findQueue(draft.doc);
    const file = await readText(path);
    const isStillThere = (): boolean => draft.generation === generation && findQueue(draft.doc)?.text === queue?.text;
    if (!file || !queue || !isStillThere()) return;
    const title = basename(path, computer.platform);
    const source = { title, ...listedText(queue, file.text) };
    const target: Target = { way: 'append', table: listedTable(queue), taken: definedNames(draft.doc) };

    async function use(table: Table): Promise<void> {
      const file = await keepRows(table);
      if (!isStillThere()) return;
      const { text } = withTable(draft.doc, { mode: 'table', count: queue!.count, table, file });
      draft.edit([editBetween(draft.text, text)]);
      notices.show(`The job now holds a copy of the ${plural(table.rows.length, 'row')} of ${title}.`);
    }

    navigation.step = 'runs';
    const table = withoutAsking(source, target);
    if (table) await use(table);
    else this.#pending = { source, target, use, generation };
  }
}

export const listAsTable = new ListAsTable();
