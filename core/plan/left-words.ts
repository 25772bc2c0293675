import type { LeftReason, LeftTally } from '../api/results.ts';
import { plural, sizeInWords } from '../words.ts';

export const reasonsInWords: Record<LeftReason, string> = {
  large: 'Over the size limit',
  unmatched: 'Not in “Fetch only”',
  outside: 'Its folder links elsewhere',
  link: 'A link, not a file',
};

/** Empty where everything came home. */
export function leftInWords({ files, bytes, links }: LeftTally): string {
  const are = (count: number): string => (count === 1 ? 'is' : 'are');
  return [
    files && `${plural(files, 'result')} (${sizeInWords(bytes)}) ${are(files)} still on the access point.`,
    links && `${plural(links, 'link')} cannot be fetched. Have the job copy the file instead of linking to it.`,
  ]
    .filter(Boolean)
    .join(' ');
}
