import { hasOwnFolders, isSweep, readCaseFolders, readRuns, type Runs } from '../../../core/forms/runs.ts';
import { withCases } from '../../../core/forms/runs/case-folders.ts';
import type { Table } from '../../../core/forms/sweep/table.ts';
import { resolve } from '../../../core/submit/paths.ts';
import { useJob, type JobDocument } from '../../documents/job.svelte.ts';
import { analyst } from '../../state/analyst.svelte.ts';
import { perch } from '../../state/bridge.ts';
import { computer } from '../../state/computer.ts';
import { latestAnswer } from '../../state/latest.svelte.ts';

/** Whether each job had folders when it last had several runs. Retyping a count passes through a single run. */
const lastChoice = new WeakMap<JobDocument, boolean>();

/** Decides whether runs that a form writes get a folder each: a new sweep does, and any other stays as it is. */
export class CaseChoice {
  readonly #draft = useJob();
  readonly #folder = $derived(
    resolve(this.#draft.folder, `${readCaseFolders(this.#draft.doc)?.base ?? '.'}/runs`, computer.platform),
  );
  /** A new row must not take the name of a folder that holds another's results. */
  readonly #spent = latestAnswer(async () => {
    void [analyst.diskEpoch, this.#draft.page];
    const name = this.#folder;
    return (await perch.findFacts([{ kind: 'names', name }])).names.get(name) ?? [];
  });

  settle<Each extends Runs>(runs: Each, before?: Table, isWanted?: boolean): Each {
    const { doc } = this.#draft;
    const old = readRuns(doc);
    if (isSweep(old) && !hasOwnFolders(old)) lastChoice.set(this.#draft, Boolean(readCaseFolders(doc)));
    return withCases(doc, runs, isWanted ?? lastChoice.get(this.#draft) ?? true, before, this.#spent.value);
  }
}
