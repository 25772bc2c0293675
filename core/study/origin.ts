// Which run made a file, what that run was made from, and how two runs differ.
import { plural } from '../words.ts';
import type { FileState } from './result-files.ts';

/**
 * How a file is known for a result.
 *
 *   itself     it is where Perch put it, with the size and time that it came with
 *   edited     it is there, and has been changed since
 *   identical  it has the same bytes as a result that is still as it came
 *   likely     it has the size and time of a result that is gone, so no bytes could be compared
 *   named      only the name was asked for
 */
export type Evidence = 'itself' | 'edited' | 'identical' | 'likely' | 'named';

export interface Origin {
  evidence: Evidence;
  submission: number;
  /** Null for a log that several jobs share. */
  proc: number | null;
  /** The label of its job. */
  label: string;
  /** Its name, and its submit file. */
  study: string;
  file: string;
  submittedAt: number;
  /** Where HTCondor would have put the result, and where it is, or was last. */
  home: string;
  path: string | null;
  state: FileState;
}

export interface Identified {
  /** Of its origins, in their order. A file that is `edited` may be `identical` to others as well. */
  counts: Partial<Record<Evidence, number>>;
  total: number;
  isEmpty: boolean;
  /** The submission that made it has been deleted from the history. */
  isDeleted: boolean;
  /** How many results have its name. */
  namesakes: number;
}

export function identityInWords(name: string, { counts, isEmpty, isDeleted, namesakes }: Identified): string {
  const { itself, edited, identical, likely } = counts;
  const some = (count: number): string => (count === 1 ? 'a result' : plural(count, 'result'));
  if (itself) return `${name} is as this run left it.`;
  const changed = `${name} has been changed since its run left it, so it may no longer say what the run did.`;
  if (edited) return identical ? `${changed} It is now identical to ${some(identical)} of another run.` : changed;
  if (identical && likely)
    return `${name} is identical to ${some(identical)}, but may also be ${some(likely)} that Perch can no longer find.`;
  if (identical) return `${name} is identical to ${some(identical)}${identical > 1 ? ', and may be any of them' : ''}.`;
  if (likely)
    return `${name} may be ${likely > 1 ? 'one of ' : ''}${some(likely)} that Perch can no longer find. Size and time agree, but the contents can’t be compared.`;
  if (isDeleted) return `${name} came from a submission that has been deleted from the history.`;
  const why = isEmpty
    ? 'It is empty, so nothing tells it from others'
    : 'It is identical to no result that is still on disk';
  const others = namesakes
    ? `, though ${namesakes === 1 ? 'one has' : `${namesakes.toLocaleString('en')} have`} its name`
    : '';
  return `Perch doesn’t know ${name}. ${why}${others}.`;
}

/** What has become of the result, where there is something to say. */
export function originNote({ evidence, state, home, path }: Origin): string {
  if (evidence === 'identical') return 'Identical';
  if (state !== 'intact') return state === 'edited' ? 'Edited since' : 'Moved or deleted';
  return home === path ? '' : 'Moved aside';
}
