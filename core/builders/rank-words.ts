import type { PoolSummary } from '../match/summary.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { listInWords } from '../words.ts';
import { sliderNames, type Slider } from './rank-terms.ts';
import { readRank } from './rank.ts';

const qualities: Record<Slider, string> = {
  speed: 'a faster processor',
  memory: 'more memory',
  cores: 'more cores',
  disk: 'more free disk',
  load: 'less load',
};

/** No sentences where the job has no preference. The pool settles the order of a hand-written rank's terms. */
export function describeRank(doc: SubmitDocument, pool?: PoolSummary): string[] {
  const rank = readRank(doc, pool);
  if ('problem' in rank) return [`It prefers machines that score high on: ${rank.text}`];
  const { positions, rest } = rank;
  const raised = sliderNames.filter((slider) => positions[slider]).sort((a, b) => positions[b] - positions[a]);
  const levels = [...Map.groupBy(raised, (slider) => positions[slider]).values()];
  const wishes = levels.map((level) => listInWords(level.map((slider) => qualities[slider]))).join(', then ');
  return [
    wishes && `It prefers machines with ${wishes}.`,
    rest && `It ${wishes ? 'also ' : ''}prefers machines that score high on: ${rest}`,
  ].filter(Boolean);
}
