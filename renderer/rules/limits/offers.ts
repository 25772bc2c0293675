import type { LimitAction, LimitKind, Trigger } from '../../../core/admin/limits.ts';

interface Offer {
  label: string;
  condition: Trigger;
}

const DAY = 86400;
const offer = (label: string, kind: LimitKind, amount: number, tries?: number): Offer => ({
  label,
  condition: { kind, amount, tries, only: '' },
});
const another: Offer = { label: 'Another condition', condition: { kind: 'expression', text: '' } };

export const limitGroups: Record<LimitAction, { label: string; help: string; offers: Offer[] }> = {
  hold: {
    label: 'Hold',
    help: "A job's own periodic_hold can't switch these off: either one holds it.",
    offers: [
      offer('Running too long', 'running', DAY),
      offer('Too much memory', 'memory', 150),
      offer('Too much disk', 'disk', 50 * 1024 ** 2),
      offer('Too many restarts', 'starts', 10),
      another,
    ],
  },
  release: {
    label: 'Release',
    help: 'A job that someone held by hand stays held.',
    offers: [offer('A failed file transfer', 'transfer', 600, 3), another],
  },
  remove: {
    label: 'Remove',
    help: 'A removed job is gone for good. Its reason stays in the history.',
    offers: [
      offer('Held too long', 'held', 14 * DAY),
      offer('Waiting too long', 'idle', 30 * DAY),
      offer('Running too long', 'running', 7 * DAY),
      another,
    ],
  },
};
