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

export function widthOf({ kind, name, letters, isNumeric }: TableColumn): number {
  if (kind === 'state') return 116;
  if (kind === 'note') return 140;
  const heading = Math.min(name.length, LONGEST_TEXT) * 7.5 + (kind === 'value' ? 40 : 14);
  return Math.ceil(Math.max(heading, Math.min(letters, isNumeric ? 40 : LONGEST_TEXT) * LETTER, 36)) + 22;
}
