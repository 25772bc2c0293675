// What a job's decks take from its table.
import { filled, type Use } from '../../../core/forms/decks/formats.ts';
import { columnOf, deckName, ownTemplates, readKept, type DeckEdit } from '../../../core/forms/decks/kept.ts';
import { renameMacros } from '../../../core/forms/sweep/items.ts';
import { resolve } from '../../../core/submit/paths.ts';
import { sameName } from '../../../core/text.ts';
import { useJob, type JobDocument } from '../../documents/job.svelte.ts';
import { analyst } from '../../state/analyst.svelte.ts';
import { perch } from '../../state/bridge.ts';
import { computer } from '../../state/computer.ts';
import { latestAnswer } from '../../state/latest.svelte.ts';
import { questions } from '../../state/question.svelte.ts';

export type DeckUse = Use & { deck: string; line: number; path: string };

const agreed = new WeakMap<JobDocument, string[]>();

/** Changes a template that the user wrote, if they agree. One answer holds for as long as the job is open. */
export async function changeOwnTemplate(
  job: JobDocument,
  path: string,
  changes: DeckEdit[],
  why: string = '',
): Promise<boolean> {
  const known = agreed.get(job) ?? [];
  const title = `Change ${deckName(path)}?`;
  const text =
    `${why} This template is your own, so Perch edits the file itself, and Undo does not take that back.`.trim();
  if (!known.includes(path) && !(await questions.ask({ title, text, answers: ['Change it'] }))) return false;
  agreed.set(job, [...known, path]);
  await perch.changeDeck({ path, changes });
  analyst.lookAtDiskAgain();
  return true;
}

export class DeckUses {
  readonly #draft = useJob();
  readonly #pathOf = (written: string): string => resolve(this.#draft.folder, written, computer.platform);
  readonly #own = $derived(ownTemplates(this.#draft.doc).map(this.#pathOf).join('\n'));
  readonly #written = latestAnswer(async (): Promise<DeckUse[]> => {
    void analyst.diskEpoch;
    if (!this.#own) return [];
    const { deck } = await perch.findFacts(this.#own.split('\n').map((name) => ({ kind: 'deck', name })));
    return [...deck].flatMap(([path, scan]) =>
      (scan?.macros ?? []).map(({ text, line }) => ({ macro: text, line, path, deck: deckName(path) })),
    );
  });

  readonly all: DeckUse[] = $derived([
    ...readKept(this.#draft.doc).flatMap(({ template, ties }) =>
      ties.map(({ now, was, line }) => ({
        macro: now,
        was,
        line,
        path: this.#pathOf(template),
        deck: deckName(template),
      })),
    ),
    ...(this.#written.value ?? []),
  ]);
  readonly columns: string[] = $derived([...Map.groupBy(this.all, ({ macro }) => columnOf(macro)).keys()]);

  of(column: string): DeckUse[] {
    return this.all.filter(({ macro }) => sameName(columnOf(macro), column));
  }

  /** The submit file's own ties follow by themselves. */
  followRename(old: string, name: string): Promise<void> {
    return this.#followInOwn(old, `It still says $(${old}).`, (macro) => renameMacros(macro, [[old, name]]));
  }

  followRemoval(column: string, cell: string): Promise<void> {
    return this.#followInOwn(column, `It still says $(${column}), which would become ${cell}.`, (macro) => {
      const value = filled({ macro }, cell);
      return 'text' in value ? value.text : macro;
    });
  }

  /** Rewrites a column's macros in the templates that the user wrote. */
  async #followInOwn(column: string, why: string, rewrite: (macro: string) => string): Promise<void> {
    const isOf = (macro: string): boolean => sameName(columnOf(macro), column);
    for (const path of ownTemplates(this.#draft.doc).map(this.#pathOf)) {
      // One that can't be read is reported by the checks.
      const macros = await perch.macrosInDeck({ path, isKept: false }).catch(() => []);
      const changes = macros.filter(({ was }) => isOf(was)).map((each) => ({ ...each, now: rewrite(each.was) }));
      if (changes.length > 0) await changeOwnTemplate(this.#draft, path, changes, why);
    }
  }
}
