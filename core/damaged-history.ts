import { plural } from './words.ts';

/** The name under which the window finds the news among what is remembered, until the user dismisses it. */
export const DAMAGED_HISTORY = 'damagedHistory';

export interface DamagedHistory {
  /** Where the damaged file is kept. */
  folder: string;
  /** How many submissions could be read from it. */
  rescued: number;
}

export function damageInWords({ folder, rescued }: DamagedHistory): string {
  const outcome = rescued ? `rescued ${plural(rescued, 'submission')}` : 'could rescue no submission';
  return `Perch’s history was damaged. Perch ${outcome}, and kept the damaged file in ${folder}. Jobs that are missing from the history may still be running, so look in the queue before you submit them again.`;
}
