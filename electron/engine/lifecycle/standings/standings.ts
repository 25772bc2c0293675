import { isAbsolute, resolve, sep } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { keepRecent, remembered } from '../../../../core/remember.ts';
import { folderOf, type Cases } from '../../../../core/study/plan/cases.ts';
import { dueIn, type Due } from '../../../../core/study/provenance/due.ts';
import type { CaseStanding, CaseState, Change, StudyStanding } from '../../../../core/study/standing.ts';
import type { JobState } from '../../../../core/study/submission.ts';
import { distinctNames } from '../../../../core/text.ts';
import { keyOf, Ledger } from '../../store/ledger.ts';
import { ProvenanceStore, type Counted, type JobStanding } from '../../store/provenance-store.ts';
import { unlessUnreadable } from '../../store/store.ts';
import { stockSubmitter } from '../../workspace/world.ts';
import { InputView } from '../sending/input-view.ts';
import type { Tracker } from '../step/tracker.ts';
import { Comparison, UNCHANGED } from './comparison.ts';
import { Digests } from './digests.ts';
import { Records } from './records.ts';
import { readToday, type Today } from './today.ts';

/** Today's cases, joined to the runs of a study's submissions as they were at one moment. */
export interface Joined {
  comparison: Comparison;
  submissions: Counted[];
}

/** What was last worked out for one text of a study. Each part is kept for as long as what it rests on holds. */
interface Kept extends Joined {
  today: Today;
  unsaved: string | undefined;
  look?: { changes: Change[][]; holdsUntil: number };
  revision?: string;
  standing?: StudyStanding;
}

const TEXTS_KEPT = 4;

/** Looking at very many files takes long, so that is given a tenth of the time at most. Submitting always looks. */
const SLOW_LOOK_MS = 250;

export const areSameSubmissions = (a: Counted[], b: Counted[]): boolean => JSON.stringify(a) === JSON.stringify(b);

function stateOf(job: JobState, isHome: boolean, hasChanged: boolean): CaseState {
  if (job === 'idle' || job === 'running' || job === 'held') return job;
  if (hasChanged) return 'out-of-date';
  return job !== 'succeeded' ? 'failed' : isHome ? 'succeeded' : 'running';
}

/** What a case shows whatever its run is doing. */
function describe(comparison: Comparison): { columns: string[]; cases: CaseStanding[] } {
  const { cases, expansion, world, hasNames } = comparison.today;
  const lists = [...new Set(cases.map(({ columns }) => columns))];
  const columns = distinctNames(lists.flat());
  const lower = (names: string[]): string[] => names.map((name) => name.toLowerCase());
  const places = new Map(lists.map((own) => [own, lower(columns).map((name) => lower(own).indexOf(name))]));
  const start = world.folder.endsWith(sep) ? world.folder : world.folder + sep;
  const isNumbered = /\$\w*\((?:process|procid|row|itemindex)\b/i.test(
    [comparison.today.text, ...world.facts.text.values()].join(),
  );

  return {
    columns,
    cases: cases.map((inFile) => {
      const { index, key, row, values, columns: own } = inFile;
      const numbers = isNumbered ? (comparison.joined[index]?.numbers ?? comparison.numbers[index]!) : inFile.numbers;
      const hasMoved = numbers[0] !== inFile.numbers[0] || numbers[1] !== inFile.numbers[1];
      const way = hasMoved ? folderOf(expansion.job(index, numbers), world) : inFile.folder;
      const isBelow = way && way[0] !== '.' && !isAbsolute(way);
      const label = row || way || `Job ${index}`;
      return {
        index,
        key,
        label,
        name: (hasNames && values[0]) || label,
        cells: lists.length > 1 ? places.get(own)!.map((place) => values[place] ?? '') : values,
        folder: isBelow ? start + (sep === '/' ? way : way.replaceAll('/', sep)) : resolve(world.folder, way),
        state: 'not-run',
        run: null,
        changes: UNCHANGED,
      };
    }),
  };
}

/** How each case of a study stands. It needs no connection. */
export class Standings {
  readonly records: Records;
  readonly digests: Digests;
  readonly #tracker: Tracker;
  readonly #kept = new Map<string, Kept>();
  readonly #due = new WeakMap<StudyStanding, Due>();
  readonly #turns = new Map<string, LimitFunction>();

  constructor(tracker: Tracker) {
    this.#tracker = tracker;
    this.digests = new Digests(new ProvenanceStore(tracker.database), tracker.closing);
    this.records = new Records(tracker, this.digests);
  }

  /** While nothing changes it gives the very same object, and after that the same objects for the cases that stay. */
  of(file: string, unsaved?: string): Promise<StudyStanding> {
    const path = resolve(file);
    return remembered(this.#turns, keyOf(path), () => pLimit(1))(() => this.#refresh(path, unsaved));
  }

  async due(file: string, unsaved?: string): Promise<Due | undefined> {
    if (this.records.store.submissionsOf(resolve(file)).every(({ deleted }) => deleted)) return undefined;
    const standing = await this.of(file, unsaved);
    return remembered(this.#due, standing, () => dueIn(standing));
  }

  /** Those of `text`, which must have no errors. */
  async casesIn(file: string, text: string): Promise<Cases> {
    return (await this.#readToday(file, text, [])).cases;
  }

  /** The study's files as a rerun would send them. */
  inputsOf(file: string): InputView {
    const resubmits = this.records.store.newestOf(file) ?? null;
    return new InputView({ database: this.#tracker.database, file, resubmits }, 'undone');
  }

  /** For cases that the caller has read, as a submission does. */
  async join(file: string, today: Cases): Promise<Joined> {
    const submissions = this.records.store.submissionsOf(file);
    const { runs, commandsOf } = await this.records.latestRuns(submissions);
    return { comparison: new Comparison(today, runs, commandsOf), submissions };
  }

  async standingOf(file: string, joined: Joined): Promise<StudyStanding> {
    return this.#withStates(joined, await this.#look(file, joined));
  }

  async #refresh(file: string, unsaved: string | undefined): Promise<StudyStanding> {
    const { store } = this.records;
    const name = `${unsaved === undefined} ${keyOf(file)}`;
    const before = this.#kept.get(name);
    let kept = before;
    const submissions = store.submissionsOf(file);
    if (
      !kept ||
      kept.unsaved !== unsaved ||
      !areSameSubmissions(kept.submissions, submissions) ||
      !kept.today.holds()
    ) {
      const { runs, commandsOf } = await this.records.latestRuns(submissions);
      const today = await this.#readToday(file, unsaved, submissions, runs[0]?.provenance.submitter);
      kept = { today, unsaved, submissions, comparison: new Comparison(today.cases, runs, commandsOf) };
    }
    keepRecent(this.#kept, name, kept, TEXTS_KEPT);

    const earlier = kept.look?.changes;
    if (!kept.look || kept.look.holdsUntil <= Date.now()) {
      const started = Date.now();
      const changes = await this.#look(file, kept);
      const took = Date.now() - started;
      // The first look also reads the files.
      kept.look = {
        changes,
        holdsUntil: earlier && changes === earlier && took > SLOW_LOOK_MS ? started + 10 * took : 0,
      };
    }
    await this.#tracker.parts.values.judge(file, kept.today.cases.text);
    const revision = store.revision();
    if (!kept.standing || kept.look.changes !== earlier || revision !== kept.revision) {
      kept.standing = this.#withStates(kept, kept.look.changes, kept.standing);
      kept.standing.problem = kept.today.problem;
      kept.revision = revision;
    }
    if (before && unsaved === undefined && kept.look.changes !== earlier) {
      this.#tracker.parts.host.emit('studyEdited', file);
    }
    return kept.standing;
  }

  #readToday(
    file: string,
    unsaved: string | undefined,
    counted: Counted[],
    submitter = stockSubmitter(),
  ): Promise<Today> {
    const { history, parts } = this.#tracker;
    const newest = counted.find(({ deleted }) => !deleted)?.id;
    const { submissions } = history;
    return readToday({
      file,
      unsaved,
      submitter,
      files: parts.files,
      inputs: () => this.inputsOf(file),
      sent: () =>
        newest === undefined
          ? undefined
          : { text: submissions.text(newest), lists: unlessUnreadable(() => submissions.queue(newest).lists) ?? [] },
    });
  }

  #look(file: string, { comparison }: Joined): Promise<Change[][]> {
    return comparison.look({ file, ledger: new Ledger(this.#tracker.database), digests: this.digests });
  }

  #withStates({ comparison, submissions }: Joined, changes: Change[][], before?: StudyStanding): StudyStanding {
    const shown = new Set(submissions.flatMap(({ id, deleted }) => (deleted ? [] : id)));
    const states = new Map<number, JobStanding[]>();
    const statesOf = (submission: number): JobStanding[] =>
      remembered(states, submission, () => (shown.has(submission) ? this.records.store.states(submission) : []));
    const { columns, cases } = before ?? describe(comparison);
    let hasChanged = !before;
    const now = cases.map((each): CaseStanding => {
      const latest = comparison.joined[each.index];
      const job = latest && (states.get(latest.submission) ?? statesOf(latest.submission))[latest.proc];
      if (!job) return each;
      const own = changes[each.index]!;
      const state = stateOf(job.state, !job.unfetched, own.length > 0);
      if (state === each.state && own === each.changes) return each;
      hasChanged = true;
      // One that has been given out stays as it is.
      const fresh = before ? { ...each } : each;
      fresh.state = state;
      fresh.run ??= { submission: latest.submission, proc: latest.proc };
      fresh.changes = own;
      return fresh;
    });
    return hasChanged ? { text: comparison.today.text, columns, cases: now } : before!;
  }
}
