// Keeps the templates on the disk in step with what a job's text says of them.
import type { TemplateUser } from '../../core/api/vary.ts';
import { columnOf, deckName, readKept, withKeptComments, type KeptDeck } from '../../core/forms/decks/kept.ts';
import { withDecks } from '../../core/forms/runs/varied-decks.ts';
import { readFills } from '../../core/submit/decks/fills.ts';
import { parseDocument, type SubmitDocument } from '../../core/submit/document.ts';
import { dirname, resolve } from '../../core/submit/paths.ts';
import { plural } from '../../core/words.ts';
import { analyst } from '../state/analyst.svelte.ts';
import { perch } from '../state/bridge.ts';
import { computer } from '../state/computer.ts';
import { attempt, notices } from '../state/notices.svelte.ts';
import { questions } from '../state/question.svelte.ts';
import type { JobDocument } from './job.svelte.ts';
import { tabs } from './tabs.svelte.ts';

const { platform } = computer;

export function userOf(job: JobDocument, file: string | undefined = job.path): TemplateUser {
  const others = tabs.all.filter((each) => each !== job && each.kind === 'job');
  const inUse = others.flatMap(({ doc, folder }) => readFills(doc).map((path) => resolve(folder, path, platform)));
  return { folder: file ? dirname(file, platform) : job.folder, file, inUse };
}

const withDeck = (doc: SubmitDocument, template: string, change: Partial<KeptDeck>): KeptDeck[] =>
  readKept(doc).map((deck) => (deck.template === template ? { ...deck, ...change } : deck));

/** What can't be written is reported by the checks too, so nothing is submitted meanwhile. */
export function keepTemplates(job: JobDocument, isAsked: boolean = false): void {
  job.writeInTurn(async () => {
    for (const deck of job.isClosed ? [] : readKept(job.doc)) {
      // Moving to a copy is an edit, which would stand in the way of the next Undo.
      const mayCopy = isAsked || !job.model.canRedo;
      const template = await attempt(() => perch.keepTemplate({ study: userOf(job), deck, mayCopy }));
      if (!template || template === deck.template || job.isClosed) continue;
      job.model.replace(withKeptComments(job.doc, withDeck(job.doc, deck.template, { template })).text);
    }
    analyst.lookAtDiskAgain();
  });
}

/** For a file whose unsaved changes have been dropped, or saved under another name. */
export async function restoreTemplates(job: JobDocument, file: string, savedText: string): Promise<void> {
  for (const deck of readKept(parseDocument(savedText)))
    await attempt(() => perch.keepTemplate({ study: userOf(job, file), deck, mayCopy: false }));
}

/** The text of the job's copy at that path, with templates of its own. */
export async function withTemplatesFor(job: JobDocument, path: string, text: string): Promise<string> {
  let doc = parseDocument(text);
  for (const deck of readKept(doc)) {
    const template = await attempt(() =>
      perch.keepTemplate({ study: userOf(job, path), deck, mayCopy: true, copyFrom: job.folder }),
    );
    if (template) doc = withKeptComments(doc, withDeck(doc, deck.template, { template }));
  }
  return doc.text;
}

/** Makes a new template from the original as it is now. The old one stays, for Undo. */
export async function takeOriginal(job: JobDocument, template: string, isRemade: boolean = false): Promise<void> {
  const find = (): KeptDeck | undefined =>
    readKept(job.doc).find((each) => resolve(job.folder, each.template, platform) === template);
  const deck = find();
  if (!deck) return;
  // The original is then not what the user wants run.
  if (isRemade && deck.keptOver) return keepTemplates(job, true);
  const name = deckName(deck.original);
  const { ties, lost } = await perch.carryTies({ folder: job.folder, deck });
  const isAgreed =
    lost.length === 0 ||
    (await questions.ask({
      title: `Take the new ${name}?`,
      text: `Perch can’t tell for certain where ${lost.length === 1 ? 'this is' : 'these are'} now. Until you pick ${lost.length === 1 ? 'it' : 'them'} again, every case gets the file’s own value.`,
      lines: lost.map(({ line, was, now }) => `${columnOf(now) || now}: “${was.trim()}”, which was on line ${line}`),
      answers: ['Take it and pick again'],
    }));
  if (!isAgreed) return;
  const fresh =
    ties.length > 0 ? await perch.newTemplate({ study: userOf(job), original: deck.original, ties }) : { ties };
  if (job.isClosed || JSON.stringify(find()) !== JSON.stringify(deck)) return;
  job.model.replace(
    withDecks(job.doc, withDeck(job.doc, deck.template, { ...fresh, keptOver: undefined }), job.home).text,
  );
  analyst.lookAtDiskAgain();
  if (lost.length > 0) job.varying = resolve(job.folder, deck.original, platform);
  else notices.show(`The jobs now run ${name} as it is today, varied in ${plural(ties.length, 'place')} as before.`);
}
