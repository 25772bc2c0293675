import { limits } from '../../core/submit/refusal.ts';
import { wrongCall } from './subcommand.ts';

export function readJobs(list: string): number[] {
  const numbers = new Set<number>();
  for (const part of list.split(',')) {
    const [, first, last = first] = /^\s*(\d+)(?:-(\d+))?\s*$/.exec(part) ?? [];
    if (!(Number(first) <= Number(last) && Number(last) < limits.jobs)) {
      throw wrongCall(`--jobs takes job numbers and ranges such as 3,7-9, not "${part}".`);
    }
    for (let number = Number(first); number <= Number(last); number++) numbers.add(number);
  }
  return [...numbers];
}
