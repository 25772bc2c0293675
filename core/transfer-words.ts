import type { SubmissionEvents } from './api/submissions.ts';
import { durationInWords, sizeInWords } from './words.ts';

/** Such as "Sending 1.2 GB of 3 GB · 11 MB/s · about 3 min left". */
export function transferInWords(progress: SubmissionEvents['transferProgress']): string {
  const { direction, bytesDone, bytes, bytesPerSecond } = progress;
  const amount = `${direction === 'up' ? 'Sending' : 'Fetching'} ${sizeInWords(bytesDone)} of ${sizeInWords(bytes)}`;
  if (!bytesPerSecond || bytesDone >= bytes) return amount;
  const seconds = (bytes - bytesDone) / bytesPerSecond;
  // In coarse steps, so that the figure holds still.
  const step = seconds > 90 ? 60 : 5;
  const left = durationInWords(Math.ceil(seconds / step) * step);
  return `${amount} · ${sizeInWords(Math.round(bytesPerSecond))}/s · about ${left} left`;
}
