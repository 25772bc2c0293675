import { machinesInWords } from '../../match/preference-words.ts';
import type { FavouredOn } from './try-rank.ts';

/** What happens to the job on the machines that favour it. */
export function favouredInWords({ free, displaces, needsSeveral, waits }: FavouredOn): string {
  const sentences: [string[], string][] = [
    [free, `There is room on ${machinesInWords(free)}, so nothing is stopped.`],
    [displaces, `${free.length ? 'Otherwise it' : 'It'} would stop a running job on ${machinesInWords(displaces)}.`],
    [needsSeveral, `On ${machinesInWords(needsSeveral)} it waits, unless several jobs may be stopped at once.`],
    [waits, `On ${machinesInWords(waits)} it waits, as no job there can be stopped for it.`],
  ];
  const said = sentences.filter(([machines]) => machines.length).map(([, sentence]) => sentence);
  return said.join(' ') || 'No machine that it fits would favour it.';
}
