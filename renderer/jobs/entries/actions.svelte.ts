// What can be done to an entry of the history: a study, or one submission.
import type { Entry, Label } from '../../../core/api/studies.ts';
import type { Study } from '../../../core/study/study.ts';
import type { Submission } from '../../../core/study/submission.ts';
import { plural } from '../../../core/words.ts';
import { perch } from '../../state/bridge.ts';
import { history } from '../../state/history.svelte.ts';
import { attempt, notices } from '../../state/notices.svelte.ts';
import { questions } from '../../state/question.svelte.ts';

type Listed = Study | Submission;

const entryOf = (listed: Listed): Entry => ('id' in listed ? listed.id : listed.file);
const nameOf = (listed: Listed): string => ('id' in listed ? `submission ${listed.id}` : `“${listed.name}”`);

export async function label(listed: Listed, changes: Label): Promise<void> {
  await perch.labelEntry({ entry: entryOf(listed), label: changes });
  await history.reload();
}

class Labelling {
  asked: { listed: Listed; field: 'name' | 'note' } | undefined = $state.raw();

  open(listed: Listed, field: 'name' | 'note'): void {
    this.asked = { listed, field };
  }
}

export const labelling = new Labelling();

async function toggleArchived(listed: Listed): Promise<void> {
  await label(listed, { isArchived: !listed.isArchived });
  if (!listed.isArchived) notices.show(`Archived ${nameOf(listed)}. Search and “Show archived” still find it.`);
}

async function askAndDelete(listed: Listed): Promise<void> {
  const { submissions, cases } = await perch.weighDeletion(entryOf(listed));
  const study = history.study;
  const isPart = 'id' in listed && (study?.submissions ?? 0) > 1;
  const loss = !('id' in listed)
    ? `Its table and its ${plural(submissions, 'submission')} go for good.`
    : isPart && cases
      ? `It goes for good, and ${plural(cases, 'case')} that it ran last will count as not run.`
      : 'It goes for good.';
  const isAgreed = await questions.ask({
    title: `Delete ${nameOf(listed)} from the history?`,
    text: `${loss} No file on disk is touched: the submit file, inputs and results stay where they are.`,
    answers: ['Delete'],
  });
  if (!isAgreed) return;
  await perch.deleteEntry(entryOf(listed));
  const rest = isPart ? await perch.studyOf(listed.file) : undefined;
  if (rest) history.select(rest);
  await history.reload();
  notices.show(`Deleted ${nameOf(listed)} from the history.`);
}

export const deleteEntry = (listed: Listed): Promise<void> => attempt(() => askAndDelete(listed));

export function entryItems(listed: Listed): { label: string; hint?: string; run: () => unknown }[] {
  return [
    { label: 'Rename…', run: () => labelling.open(listed, 'name') },
    { label: listed.note ? 'Edit the note…' : 'Write a note…', run: () => labelling.open(listed, 'note') },
    {
      label: listed.isArchived ? 'Take out of the archive' : 'Archive',
      run: () => attempt(() => toggleArchived(listed)),
    },
    { label: 'Delete from the history…', hint: 'Its files stay', run: () => deleteEntry(listed) },
  ];
}
