import { sep } from 'node:path';
import type { Database } from 'better-sqlite3';
import { folded } from '../../../core/text.ts';
import { keyOf } from '../store/ledger.ts';

const MOST_WORDS = 20;

/** What the window calls a state, where the database calls it something else. */
const storedStates = new Map([['waiting', 'idle']]);

/** One unreadable row must not end the search. */
const field = (column: string, name: string): string => `iif(json_valid(${column}), ${column} ->> '${name}', NULL)`;

const LABELS = 'submissions.name, submissions.note, studies.name, studies.note';

/** SQLite has no basename, but can trim all that follows the last separator. */
const FILE_NAME = `substr(home_key, length(rtrim(home_key, replace(home_key, '${sep}', ''))) + 1)`;

/** For `LIKE … ESCAPE '|'`, against a path's key. */
export const likeName = (name: string): string => keyOf(name.replace(/[\\/]/g, sep)).replace(/[|%_]/g, '|$&');

const holdsWord = (place: number): string => `(
  instr(clusters_json, '"number":' || @word${place} || ',')
  OR instr(folded(concat_ws(' ', file, ${field('connection_json', 'name')}, text, ${LABELS})), @word${place})
  OR EXISTS (
    SELECT 1 FROM files WHERE files.submission = id AND home_key LIKE '%' || @name${place} || '%' ESCAPE '|'
    AND (${FILE_NAME} LIKE '%' || @name${place} || '%' ESCAPE '|' OR home_key LIKE '%${sep}' || @name${place} ESCAPE '|'))
  OR EXISTS (SELECT 1 FROM jobs WHERE jobs.submission = id AND jobs.state = @state${place})
  OR EXISTS (
    SELECT 1 FROM jobs WHERE jobs.submission = id
    AND instr(folded(concat_ws(' ', ${field('jobs.plan_json', 'label')}, ${field('progress_json', 'machine')}, ${field('progress_json', 'holdReason')})), @word${place})
  ))`;

/** Gives a search for the numbers of the submissions that hold every word, newest first, in one study or all. */
export function submissionSearch(database: Database): (search: string, study?: string) => number[] {
  // SQLite's own lower() knows only ASCII.
  database.function('folded', { deterministic: true }, folded);
  return (search, study) => {
    const words = (search.match(/\S+/g) ?? []).slice(0, MOST_WORDS);
    const values = words.flatMap((word, place) => [
      [`word${place}`, folded(word)],
      [`name${place}`, likeName(word)],
      [`state${place}`, storedStates.get(folded(word)) ?? folded(word)],
    ]);
    const conditions = [
      'NOT deleted AND study = coalesce(@study, study)',
      ...words.map((_, place) => holdsWord(place)),
    ].join(' AND ');
    return database
      .prepare<[object], number>(
        `SELECT id FROM submissions JOIN plans ON plans.submission = id LEFT JOIN studies USING (study)
         WHERE ${conditions} ORDER BY id DESC`,
      )
      .pluck()
      .all({ ...Object.fromEntries(values), study: study ?? null });
  };
}
