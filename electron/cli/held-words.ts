import type { HeldGroup, HoldFix } from '../../core/study/hold-facts.ts';
import { amountInWords, fixInWords, readAmount } from '../../core/holds/amounts.ts';
import { runsOf } from '../../core/study/clusters.ts';

function optionsFor(fix: HoldFix): string {
  if (fix.kind !== 'raise') return fix.kind === 'send-files' ? ' --send-files' : '';
  const { limit, amount } = fix;
  const rounded = amountInWords(limit, amount).replaceAll(' ', '');
  // Rounded up, it could be more than the pool allows.
  return ` --${limit} ${readAmount(limit, rounded) === amount ? rounded : `${amount}${limit === 'time' ? 's' : 'MB'}`}`;
}

/** Each cause, with what the program said and the command that applies the fix. */
export function heldInWords(submission: number, groups: readonly HeldGroup[]): string[] {
  return groups.flatMap(({ title, advice, fix, procs, example }) => {
    const runs = runsOf(procs).map(([first, last]) => (first === last ? first : `${first}-${last}`));
    const jobs = groups.length > 1 ? ` --jobs ${runs.join(',')}` : '';
    // A job's output must not be able to steer the terminal.
    const said = example.lastWords?.text.split('\n').map((line) => `  | ${line.replace(/\p{Cc}/gu, ' ')}`) ?? [];
    return [
      `${procs.length.toLocaleString('en')} held: ${title}`,
      ...said,
      `  ${advice}`,
      ...(example.reason && !advice.includes(example.reason) ? [`  HTCondor says: ${example.reason}`] : []),
      ...(fix ? [`  ${fixInWords(fix)}: perch release ${submission}${jobs}${optionsFor(fix)}`] : []),
    ];
  });
}
