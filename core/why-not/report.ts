import { plural } from '../words.ts';
import { fitsNowhere, groupInWords, type Group, type WhyNot } from './explain.ts';

/** The explanation as lines for a terminal. Conditions that remove no machine are left out. */
export function whyNotLines(whyNot: WhyNot): string[] {
  const { groups, conditions, conflict, refusals, wait, unknown, offers = [], sweep = [] } = whyNot;
  const counts = Object.entries(groups).map(([group, count]) => groupInWords(group as Group, count));
  return [
    `Machines: ${counts.join(', ')}`,
    ...conditions
      .filter(({ removes }) => removes)
      .map(
        ({ words, removes, left, origin, text }) =>
          `  ${words}: removes ${removes}, leaves ${left} [${origin === 'user' ? '' : 'added: '}${text}]`,
      ),
    ...(fitsNowhere(whyNot) ? ['No machine can run the job.'] : []),
    ...conflict,
    ...refusals,
    ...offers.map(({ label, fit }) => `  ${label}: fits ${plural(fit, 'machine')}`),
    ...(wait ? [wait] : []),
    ...sweep,
    ...(unknown ? [`Perch can't be sure, because ${unknown}.`] : []),
  ];
}
