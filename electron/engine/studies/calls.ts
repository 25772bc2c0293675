import { basename, dirname, resolve } from 'node:path';
import {
  LONGEST_NAME,
  LONGEST_NOTE,
  type Deletion,
  type Entry,
  type Label,
  type StudyCalls,
} from '../../../core/api/studies.ts';
import { PerchError } from '../../../core/errors.ts';
import { hasDeckOrValue, tellingFolder, type Study } from '../../../core/study/study.ts';
import { isOpen } from '../../../core/study/submission.ts';
import { plural } from '../../../core/words.ts';
import { submissionSearch } from '../history/search.ts';
import type { Tracker } from '../lifecycle/step/tracker.ts';
import { keyOf } from '../store/ledger.ts';
import { LeftStore } from '../store/left-results.ts';
import { platform } from '../workspace/world.ts';
import { StudyStore, type StudyRecord } from './study-store.ts';

/** A study's folder is told from those of so many of the latest with its file's name. */
const MOST_TWINS = 200;

function tidied({ name, note, isArchived }: Label): Label {
  const label = { name: name?.replace(/[\s\p{Cc}]+/gu, ' ').trim(), note: note?.trim(), isArchived };
  if (label.name && label.name.length > LONGEST_NAME)
    throw new PerchError('name', `A name can have up to ${LONGEST_NAME} letters. Put the rest in the note.`);
  if (label.note && label.note.length > LONGEST_NOTE)
    throw new PerchError('name', `A note can have up to ${LONGEST_NOTE.toLocaleString('en')} letters. Shorten it.`);
  return label;
}

export function studyCalls({ database, history }: Tracker): StudyCalls {
  const store = new StudyStore(database);
  const find = submissionSearch(database);
  const keyFor = (entry: Entry): string =>
    keyOf(typeof entry === 'string' ? resolve(entry) : history.record(entry).file);

  function required(entry: Entry): StudyRecord {
    const study = store.find(keyFor(entry));
    if (study) return study;
    throw new PerchError('unknown-submission', `The history has no submission of ${entry}. Look up its path there.`);
  }

  function describe(records: StudyRecord[], all: StudyRecord[]): Study[] {
    const namesakes = Map.groupBy(all, ({ key }) => basename(key).toLowerCase());
    const live = Map.groupBy(history.submissions.unfinished(), ({ file }) => keyOf(file));
    return records.map(({ key, name, note, archived, submissions, latest: id }) => {
      const latest = history.submission(id);
      const { file } = latest;
      const twins = namesakes
        .get(basename(key).toLowerCase())!
        .slice(0, MOST_TWINS)
        .flatMap((other) => (other.key === key ? [] : other.key));
      return {
        file,
        name: name || basename(file),
        isNamed: name !== '',
        note,
        isArchived: archived === 1,
        place: tellingFolder(file, twins, platform) || basename(dirname(file)) || dirname(file),
        submissions,
        latest,
        counts: store.counts(key),
        outlook: history.outlookOf(live.get(key) ?? []),
        opensOnTable: hasDeckOrValue(history.submissions.text(id) ?? ''),
      };
    });
  }

  function refuseUnfinished(id: number): void {
    const { state } = history.record(id);
    const refuse = (why: string): never => {
      throw new PerchError('still-active', `Submission ${id} ${why}`);
    };
    if (isOpen(state)) {
      const { counts, unfetched } = history.jobs.tally(id);
      const active = counts.idle + counts.running + counts.held;
      const lost = 'If the pool is gone for good, forget the submission first.';
      if (state !== 'submitted') refuse(`may still reach the pool. Wait until Perch knows. ${lost}`);
      if (active) refuse(`has ${plural(active, 'job')} in the pool. Let it finish, or remove its jobs. ${lost}`);
      refuse(`has ${unfetched ? 'results' : 'files'} on the access point. Connect, and let Perch fetch them. ${lost}`);
    }
    const left = state === 'forgotten' ? 0 : new LeftStore(database, id).tally().files;
    if (left) refuse(`has left ${plural(left, 'result')} on the access point. Fetch or delete what is left first.`);
  }

  function weigh(entry: Entry): Deletion & { key: string; ids: number[] } {
    const { key } = required(entry);
    const ids = typeof entry === 'string' ? store.submissionsOf(key) : [entry];
    ids.forEach(refuseUnfinished);
    return { key, ids, submissions: ids.length, cases: store.casesLastRunIn(key, ids) };
  }

  return {
    async listStudies({ search, withArchived, limit }) {
      const all = store.all();
      const found = search.trim() ? store.keysOf(find(search)) : undefined;
      const shown = all.filter(({ key, archived }) => found?.has(key) ?? (withArchived || !archived));
      const archived = all.filter((study) => study.archived).length + store.archivedSubmissions();
      return { total: shown.length, rows: describe(shown.slice(0, limit), all), archived };
    },
    async studyOf(entry) {
      const record = typeof entry === 'number' ? history.submissions.find(entry) : undefined;
      if (typeof entry === 'number' && (!record || record.deleted)) return undefined;
      const all = store.all();
      const wanted = keyFor(entry);
      return describe(
        all.filter(({ key }) => key === wanted),
        all,
      )[0];
    },
    submissionsOfStudy: async ({ file, search, withArchived }) =>
      search.trim() ? find(search, keyFor(file)) : store.submissionsOf(keyFor(file), withArchived),
    describeSubmissions: async (ids) =>
      ids.flatMap((id) => {
        const record = history.submissions.find(id);
        return record && !record.deleted ? history.describe(record) : [];
      }),
    async labelEntry({ entry, label }) {
      const { key } = required(entry);
      if (typeof entry === 'string') store.labelStudy(key, tidied(label));
      else store.labelSubmission(entry, tidied(label));
    },
    async weighDeletion(entry) {
      const { submissions, cases } = weigh(entry);
      return { submissions, cases };
    },
    async deleteEntry(entry) {
      const remove = database.transaction(() => {
        const { key, ids, ...deletion } = weigh(entry);
        store.delete(key, ids);
        return deletion;
      });
      return remove.immediate();
    },
  };
}
