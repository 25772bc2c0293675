// How a submit file and its lists of runs differ from what a submission was made from.
import type { Difference, FileChanges } from '../api/reruns.ts';
import { parseDocument } from '../submit/document.ts';
import { expandSubmit, type Expansion } from '../submit/expand.ts';
import type { QueueSource } from '../submit/queue-header.ts';
import type { Need, World } from '../submit/world.ts';
import type { Plan } from './plan.ts';

export interface Version {
  text: string;
  lists: Plan['queue']['lists'];
}

const sourceOf = (listName: string): QueueSource => JSON.parse(listName);

function listDifferences(was: Expansion, now: Expansion): Difference[] {
  // A table that Perch keeps in a file gets a new file with every change.
  const renamed = [...was.lists].filter(([name]) => !now.lists.has(name)).map(([, items]) => items);
  return [...now.lists].flatMap(([key, items]) => {
    const source = sourceOf(key);
    const name = source.kind === 'file' ? source.path : 'The files that match';
    const [before, after] = [was.lists.get(key) ?? renamed.shift(), items].map((each) => each?.join('\n'));
    return before === undefined || before === after ? [] : [{ name, was: before, now: after! }];
  });
}

/** Jobs are told by their places, which mean other jobs once rows have come, gone or moved. */
function keepsPlaces(was: Expansion, now: Expansion): boolean {
  if (now.count !== null && now.count !== was.count) return false;
  const left = new Set<string>();
  const arrived = new Set<string>();
  for (let index = 0; index < Math.min(was.known, now.known); index++) {
    const [before, after] = [was, now].map(({ job }) => JSON.stringify(Object.values(job(index).row)));
    if (before === after) continue;
    left.add(before!);
    arrived.add(after!);
  }
  return left.isDisjointFrom(arrived);
}

/** Call it through `withFacts`. No command is run, so a list that one printed counts as unchanged. */
export function changesSince(
  sent: Version,
  text: string,
  world: World,
): Pick<FileChanges, 'differences' | 'keepsPlaces'> & { needs: Need[] } {
  const printed = sent.lists.filter(([name]) => sourceOf(name).kind === 'command');
  const was = expandSubmit(parseDocument(sent.text), { ...world, lists: new Map(sent.lists) });
  const now = expandSubmit(parseDocument(text), { ...world, lists: new Map(printed) });
  const differences = listDifferences(was, now);
  const [before, after] = [sent.text, text].map((each) => each.replaceAll('\r\n', '\n'));
  if (before !== after) differences.unshift({ name: world.fileName, was: before!, now: after! });
  const isSettled = differences.length > 0 && !was.needs.length && !now.needs.length;
  return { differences, keepsPlaces: !isSettled || keepsPlaces(was, now), needs: [...was.needs, ...now.needs] };
}
