import { itemFileText, writeItems } from '../../core/sweep/items.ts';
import { sweepLimits, type Table } from '../../core/sweep/table.ts';
import { perch } from './bridge.ts';

/** The item file that now holds the rows, if they are too many to stand in the text. */
export async function keepRows(table: Table): Promise<string | undefined> {
  const isLong = table.rows.length > sweepLimits.inlineRows;
  return isLong ? perch.keepItems(itemFileText(writeItems(table).lines)) : undefined;
}

let writing: Promise<unknown> = Promise.resolve();

/** Edits of a long table reach the text one after another, each once its rows are kept. `work` must not fail. */
export function writeInTurn(work: () => Promise<void>): void {
  writing = writing.then(work);
}

/** Waits until the text has the table's last edit. */
export const rowsWritten = (): Promise<unknown> => writing;
