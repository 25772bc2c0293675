// How a submit file and its lists of runs differ from what a submission was made from.
import * as v from 'valibot';
import { parseDocument } from '../../submit/document.ts';
import { expandSubmit, type Expansion } from '../../submit/jobs/expand.ts';
import type { Need, World } from '../../submit/world.ts';
import type { Version } from './cases.ts';
import { listSource } from './plan.ts';

/** Less the comments that say how results are read and where rows came from, which no job is made from. */
export const withoutRemarks = (text: string): string =>
  `${text.replaceAll('\r\n', '\n')}\n`
    .replace(/^[ \t]*#[ \t]*perch-(?:(?:success-)?value|progress|sample|rows|vary)[ \t]*:.*\n/gim, '')
    .trim();

function listDifferences(was: Expansion, now: Expansion): Difference[] {
  // A table that Perch keeps in a file gets a new file with every change.
  const renamed = [...was.lists].filter(([name]) => !now.lists.has(name)).map(([, items]) => items);
  return [...now.lists].flatMap(([key, items]) => {
    const source = v.parse(listSource, key);
    const name = source.kind === 'file' ? source.path : 'The files that match';
    const [before, after] = [was.lists.get(key) ?? renamed.shift(), items].map((each) => each?.join('\n'));
    return before === undefined || before === after ? [] : [{ name, was: before, now: after! }];
  });
}

/** Call it through `withFacts`. No command is run, so a list that one printed counts as unchanged. */
export function changesSince(
  sent: Version,
  text: string,
  world: World,
): { differences: Difference[]; today: Version; needs: Need[] } {
  const printed = sent.lists.filter(([name]) => v.parse(listSource, name).kind === 'command');
  const was = expandSubmit(parseDocument(sent.text), { ...world, lists: new Map(sent.lists) });
  const now = expandSubmit(parseDocument(text), { ...world, lists: new Map(printed) });
  const differences = listDifferences(was, now);
  const [before, after] = [sent.text, text].map((each) => each.replaceAll('\r\n', '\n'));
  if (withoutRemarks(before!) !== withoutRemarks(after!))
    differences.unshift({ name: world.fileName, was: before!, now: after! });
  return { differences, today: { text, lists: [...now.lists] }, needs: [...was.needs, ...now.needs] };
}

/** A submit file or a list of runs, as it was submitted and as it is. */
export interface Difference {
  name: string;
  was: string;
  now: string;
}
