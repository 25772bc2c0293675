import { itemFileText, writeItems } from '../../core/sweep/items.ts';
import { sweepLimits, type Table } from '../../core/sweep/table.ts';
import { perch } from './bridge.ts';

/** The item file that now holds the rows, if they are too many to stand in the text. */
export async function keepRows(table: Table): Promise<string | undefined> {
  const isLong = table.rows.length > sweepLimits.inlineRows;
  return isLong ? perch.keepItems(itemFileText(writeItems(table).lines)) : undefined;
}
