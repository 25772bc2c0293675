import Ban from '@lucide/svelte/icons/ban';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleMinus from '@lucide/svelte/icons/circle-minus';
import Hourglass from '@lucide/svelte/icons/hourglass';
import type { Amount, MachineResource, Standing } from '../../core/pool/match/machine-rows.ts';
import { sizeInWords } from '../../core/words.ts';
import type { StatusLook } from '../ui/Status.svelte';

export const standingLooks: Record<Standing, StatusLook> = {
  free: { icon: CircleCheck, word: 'Can start it', tone: 'good' },
  busy: { icon: Hourglass, word: 'Busy', tone: 'accent' },
  refuse: { icon: Ban, word: 'Refuses it', tone: 'warning' },
  never: { icon: CircleMinus, word: 'Never fits', tone: 'muted' },
};

export const resourceLabels: Record<MachineResource, string> = {
  cores: 'Cores',
  memory: 'Memory',
  disk: 'Disk',
  gpus: 'GPUs',
};

const unitBytes: Partial<Record<MachineResource, number>> = { memory: 1024 ** 2, disk: 1024 };

/** Such as "3 of 8" or "7.5 of 16 GB". */
export function amountInWords(resource: MachineResource, { free, total }: Amount): string {
  const bytes = unitBytes[resource];
  if (!total) return 'none';
  if (!bytes) return `${free.toLocaleString('en')} of ${total.toLocaleString('en')}`;
  const whole = sizeInWords(total * bytes);
  const part = free ? sizeInWords(free * bytes) : '0';
  return `${part.replace(whole.slice(whole.indexOf(' ')), '')} of ${whole}`;
}
