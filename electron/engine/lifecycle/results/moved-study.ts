// A study is known by its file's path. This finds the path that it had before the user renamed or moved it.
import { existsSync } from 'node:fs';
import { basename, dirname, join, parse, relative } from 'node:path';
import type { Database } from 'better-sqlite3';
import { parseDocument } from '../../../../core/submit/document.ts';
import { isInside } from '../../../../core/submit/paths.ts';
import { FOLDER, keyOf, SELECT_FILES, stateOf, type Delivered } from '../../store/ledger.ts';
import { SubmissionStore } from '../../store/submission-store.ts';
import { platform } from '../../workspace/world.ts';

export interface FormerStudy {
  file: string;
  /** Its newest. */
  submission: number;
}

const RESULTS_TRIED = 20;

/** Comments are left out, since picking a value after the run adds one. */
const commandsIn = (text: string): string =>
  parseDocument(text)
    .statements.flatMap(({ kind, range }) => (kind === 'comment' ? [] : text.slice(range.from, range.to)))
    .join('\n')
    .replaceAll('\r', '');

/** Whether one of the study's latest results lies under `folder` as it did under its own, with its exact size and time. */
function hasResultsIn(database: Database, folder: string, { file }: FormerStudy): boolean {
  const query = `${SELECT_FILES} WHERE submission IN (SELECT id FROM submissions WHERE deleted = 0 AND study = ?)
    AND path NOT NULL AND stamp != '${FOLDER}' ORDER BY submission DESC LIMIT ${RESULTS_TRIED}`;
  const results = database.prepare<[string], Delivered>(query).all(keyOf(file));
  const isThere = ({ path, stamp }: Delivered): boolean =>
    isInside(dirname(file), path!, platform) &&
    stateOf({ path: join(folder, relative(dirname(file), path!)), stamp }) === 'intact';
  return results.some(isThere);
}

/** For a submit file with no history. A copy has no former self, even while the original's drive is away. */
export function formerStudy(database: Database, file: string, text: string): FormerStudy | undefined {
  const query = `SELECT file, max(id) AS submission FROM submissions WHERE deleted = 0 AND state != 'not-sent'
    GROUP BY study ORDER BY 2 DESC`;
  const submissions = new SubmissionStore(database);
  const isGone = (path: string): boolean => existsSync(parse(path).root) && !existsSync(path);
  // The old place is looked at last, since it may be on a share that takes long to answer.
  const isFormer = (study: FormerStudy): boolean =>
    keyOf(dirname(study.file)) === keyOf(dirname(file))
      ? isGone(study.file) && commandsIn(submissions.text(study.submission)) === commandsIn(text)
      : keyOf(basename(study.file)) === keyOf(basename(file)) &&
        hasResultsIn(database, dirname(file), study) &&
        isGone(dirname(study.file));
  return database.prepare<[], FormerStudy>(query).all().find(isFormer);
}
