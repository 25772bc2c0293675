import type { Stats } from 'node:fs';
import type { Fate } from '../../../../core/study/result-files.ts';
import { haveSameBytes } from '../../decks/write.ts';
import type { Clearings } from '../../store/clearings.ts';
import { keyOf, lookAt, stampOf, stateOf, type Delivered, type Ledger, type Move } from '../../store/ledger.ts';
import type { Context } from '../step/context.ts';
import { freePlace, placeIn, replacedFolder, resultsFolder } from './aside.ts';

/** A result that has been downloaded to `from`, and has yet to be given a place. */
export interface Arrival {
  from: string;
  file: Omit<Delivered, 'path'>;
  /** Whether the user has changed this file since the run was sent. */
  isEdited(stats: Stats): boolean;
  /** Its case has been sent again. */
  isSuperseded: boolean;
}

/** Larger files of one name are taken to differ, since the history is locked while they are compared. */
const COMPARED_BYTES = 8 * 2 ** 20;
const LONGEST_LABEL = 40;

/** Decides where results go, and what makes way for them. The outcome does not depend on the order of arrival. */
export class Placing {
  readonly #context: Context;
  readonly #ledger: Ledger;
  readonly #clearings: Clearings;
  #inputs: Set<string> | undefined;

  constructor(context: Context, ledger: Ledger, clearings: Clearings) {
    this.#clearings = clearings;
    this.#context = context;
    this.#ledger = ledger;
  }

  movesFor(arrival: Arrival): Move[] {
    const { from, file } = arrival;
    // A log that has grown, or a second attempt's result, replaces its own earlier version wherever that is.
    const own = this.#ledger.find(file.submission, file.origin);
    if (own && stateOf(own) === 'intact') {
      const { path, ...kept } = own;
      return [{ from, to: path!, file: { ...kept, stamp: file.stamp, version: file.version } }];
    }
    const namesake = this.#ledger.namesake(file, ['home', 'rerun', 'newer', 'edited', 'special']);
    if (namesake && stateOf(namesake) === 'intact') return this.#part(arrival, namesake);
    if (namesake || this.#ledger.namesake(file, ['shared-name'])) return [this.#toJobFolder(from, file)];
    if (arrival.isSuperseded) return [this.#toRunFolder(from, file, 'rerun')];
    const sibling = file.proc === null ? undefined : this.#siblingOf(file);
    if (sibling?.fate === 'home' && stateOf(sibling) === 'intact') return this.#part(arrival, sibling);
    return sibling?.fate === 'shared-name' ? [this.#toJobFolder(from, file)] : this.#toHome(arrival);
  }

  /** What clears `home` of the regular file that is there. Undefined where the user's edit must stay. */
  makeWay(home: string, stats: Stats, isEdited: Arrival['isEdited']): (Move & { original: string | null }) | undefined {
    const { record } = this.#context;
    const there = this.#ledger.at(home);
    if (there?.stamp !== stampOf(stats)) {
      if (isEdited(stats)) return undefined;
      const to = freePlace(placeIn(replacedFolder(record), home));
      return { from: home, to, file: there && { ...there, fate: 'newer' }, original: to };
    }
    const move = this.#toRunFolder(home, { ...there, movedBy: record.id }, 'newer');
    // To this submit file, the result of another is a file of the user's.
    const isOriginal = !this.#ledger.isFrom(there.submission, record.file) || this.#wasSent(home);
    return { ...move, original: isOriginal ? move.to : there.original };
  }

  #wasSent(path: string): boolean {
    const { submissions, record } = this.#context;
    this.#inputs ??= new Set(submissions.planPart(record.id, 'uploads').map(({ from }) => keyOf(from)));
    return this.#inputs.has(keyOf(path));
  }

  /** A rerun of some jobs is still one study with the others, so their files of its name are not earlier versions. */
  #siblingOf(file: Arrival['file']): Delivered | undefined {
    const { submissions, jobs } = this.#context;
    const firstOf = (id: number): number => {
      // A history that was rescued may lack the earlier one.
      const record = submissions.find(id);
      const isSome = record?.choices.part ?? record?.choices.due;
      return isSome && record?.resubmits && record.resubmits < id ? firstOf(record.resubmits) : id;
    };
    const first = firstOf(file.submission);
    return this.#ledger.ofOtherRuns(file, first).find(({ submission, proc, fate }) => {
      if (firstOf(submission) !== first || this.#clearings.isSuperseded(proc, submission)) return false;
      // What a failed job left is not worth a result's place.
      return fate === 'shared-name' || jobs.page(submission, proc!, 1)[0]!.progress.state === 'succeeded';
    });
  }

  #toHome({ from, file, isEdited }: Arrival): Move[] {
    const { home } = file;
    if (this.#ledger.hasNewer(file)) return [this.#toRunFolder(from, file, 'newer')];
    const arrive = (original: string | null): Move => ({ from, to: home, file: { ...file, original } });
    const stats = lookAt(home);
    if (!stats) {
      // This may be a second try after a crash that had already set the user's file aside.
      const replaced = placeIn(replacedFolder(this.#context.record), home);
      return [arrive(lookAt(replaced)?.isFile() ? replaced : null)];
    }
    if (stats.isDirectory()) throw Object.assign(new Error(`${home} is a folder`), { code: 'EISDIR' });
    if (!stats.isFile()) return [this.#toRunFolder(from, file, 'special')];
    const away = this.makeWay(home, stats, isEdited);
    return away ? [away, arrive(away.original)] : [this.#toRunFolder(from, file, 'edited')];
  }

  /** Two jobs return one name. Neither gets it, unless their files are the same: then the first job does. */
  #part({ from, file }: Arrival, namesake: Delivered): Move[] {
    const { home, original, path, fate, proc } = namesake;
    const bound = new Set<string>();
    const [newcomer, other] = [this.#toJobFolder(from, file, bound), this.#toJobFolder(path!, namesake, bound)];
    if (fate !== 'home') return [other, newcomer];
    if (lookAt(from)!.size <= COMPARED_BYTES && haveSameBytes(from, home))
      return namesake.submission !== file.submission || (proc ?? -1) <= (file.proc ?? -1)
        ? [newcomer]
        : [other, { from, to: home, file: { ...file, original } }];
    if (original === null || !lookAt(original)) return [other, newcomer];
    const restored = this.#ledger.at(original);
    return [
      other,
      newcomer,
      { from: original, to: home, file: restored && { ...restored, fate: 'home', movedBy: null } },
    ];
  }

  #toRunFolder(from: string, file: Arrival['file'], fate: Fate): Move {
    if (this.#ledger.namesake(file, ['shared-name'])) return this.#toJobFolder(from, file);
    const folder = resultsFolder(this.#context.submissions.find(file.submission)!);
    return { from, to: freePlace(placeIn(folder, file.home)), file: { ...file, fate } };
  }

  #toJobFolder(from: string, file: Arrival['file'], bound?: Set<string>): Move {
    const { submissions, jobs } = this.#context;
    const record = submissions.find(file.submission)!;
    const plan = file.proc === null ? undefined : jobs.page(record.id, file.proc, 1)[0]!.plan;
    const label = [...(plan?.label ?? '')]
      .slice(0, LONGEST_LABEL)
      .join('')
      .replace(/[\\/<>:"|?*\p{Cc}]/gu, '_');
    const name = !plan ? 'All jobs' : /^Job \d+$/.test(label) ? label : `Job ${plan.index} (${label})`;
    const to = freePlace(placeIn(resultsFolder(record), file.home, name), bound);
    return { from, to, file: { ...file, fate: 'shared-name', original: null } };
  }
}
