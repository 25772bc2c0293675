import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import RefreshCw from '@lucide/svelte/icons/refresh-cw';
import type { CaseState } from '../../../core/study/standing.ts';
import { stateWords } from '../../../core/study/table/table.ts';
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
