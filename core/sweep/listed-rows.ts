// Reading the file of a `queue … from FILE` as its author meant it, into the job's own table.
import type { Queue } from '../submit/document.ts';
import { slicePositions } from '../submit/queue/rows.ts';
import type { DelimitedText } from './delimited.ts';
import type { Table } from './table.ts';

/** The statement's variables stay the columns, since the rest of the file uses them. */
export const listedTable = ({ variables }: Queue): Table => ({
  columns: variables.length > 0 ? variables : ['Item'],
  rows: [],
});

/** The lines that the statement's slice takes. */
export function listedText(queue: Queue, text: string): DelimitedText {
  const lines = text.replace(/\n$/, '').split('\n');
  const taken = slicePositions(lines.length, queue.slice).map((place) => lines[place]);
  return { text: `${taken.join('\n')}\n`, width: listedTable(queue).columns.length };
}
