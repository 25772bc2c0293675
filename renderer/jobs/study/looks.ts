import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import RefreshCw from '@lucide/svelte/icons/refresh-cw';
import type { CaseState } from '../../../core/study/standing.ts';
import { stateWords, type TableColumn } from '../../../core/study/table/table.ts';
import type { StatusLook } from '../../ui/Status.svelte';
import { jobLooks } from '../shared/states.ts';

const { succeeded, failed, held, running, idle } = jobLooks;

export const caseLooks: Record<CaseState, StatusLook> = {
  succeeded,
  failed,
  held,
  running,
  idle,
  'out-of-date': { icon: RefreshCw, word: stateWords['out-of-date'], tone: 'warning' },
  'not-run': { icon: CircleDashed, word: stateWords['not-run'], tone: 'muted' },
};

/** In pixels, and enough for any digit, so that no number is cut short. */
const LETTER = 8.4;
const LONGEST_TEXT = 30;

function widthOf({ kind, name, letters, isNumeric }: TableColumn): number {
  if (kind === 'state') return 116;
  if (kind === 'note') return 52;
  const heading = Math.min(name.length, LONGEST_TEXT) * 7.5 + (kind === 'value' ? 40 : 14);
  return Math.ceil(Math.max(heading, Math.min(letters, isNumeric ? 40 : LONGEST_TEXT) * LETTER, 36)) + 22;
}

const SCROLL_BAR = 14;

/** What the table needs to show every column, with no more of Note than its heading. */
export const leastWidthOf = (columns: readonly TableColumn[]): number =>
  columns.reduce((sum, each) => sum + widthOf(each), SCROLL_BAR);

/** Note takes the room that is left, and never makes a table scroll. In one that scrolls anyway, it is wide. */
export function widthsIn(room: number, columns: readonly TableColumn[]): number[] {
  const scrolls = leastWidthOf(columns) > room;
  return columns.map((each) => (each.kind === 'note' && scrolls ? 320 : widthOf(each)));
}
