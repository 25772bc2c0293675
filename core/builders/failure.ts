import type { SubmitDocument } from '../submit/document.ts';
import { commandValue } from '../submit/edit.ts';

export type Notification = 'Never' | 'Error' | 'Complete' | 'Always';

export function readNotification(doc: SubmitDocument): Notification | undefined {
  const value = (commandValue(doc, 'notification') || 'never').toLowerCase();
  return (['Never', 'Error', 'Complete', 'Always'] as const).find((known) => known.toLowerCase() === value);
}
