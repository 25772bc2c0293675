import { PerchError } from '../errors.ts';
import { readDelimited, type DelimitedText } from './delimited.ts';
import { Interview } from './interview.ts';
import { placeRows, type Target } from './place-rows.ts';
import type { Table } from './table.ts';
import { understand } from './understand.ts';

/** The table with these cells in it, unless there is something to ask, say or refuse first. */
export function withoutAsking(source: DelimitedText, target: Target): Table | undefined {
  const interview = new Interview();
  try {
    const cells = readDelimited(source);
    const block = understand(cells, target, interview);
    const placed = placeRows(block, target, interview);
    // Pasted cells are expected to land one for one.
    const isAsPasted = block.header === 'none' && ['\t', 'none'].includes(cells.separator);
    return interview.isSilent && (isAsPasted || !source.isPasted) ? placed : undefined;
  } catch (error) {
    if (error instanceof PerchError) return undefined;
    throw error;
  }
}
