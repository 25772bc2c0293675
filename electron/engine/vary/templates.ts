// Writes the templates that Perch keeps. One belongs to one version of its original for good, so Undo always finds it.
import { chmod, mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import type { TemplateUser } from '../../../core/api/vary.ts';
import { PerchError } from '../../../core/errors.ts';
import {
  deckName,
  inOrder,
  isInStep,
  readRecord,
  recordOf,
  versionOf,
  type DeckEdit,
  type KeptDeck,
  type TemplateRecord,
} from '../../../core/forms/decks/kept.ts';
import { resolve } from '../../../core/submit/paths.ts';
import { folded } from '../../../core/text.ts';
import { stampOf } from '../store/ledger.ts';
import { scanFile } from '../workspace/deck-scan.ts';
import { fileError } from '../workspace/file-errors.ts';
import { saveFile } from '../workspace/text-file.ts';
import { platform } from '../workspace/world.ts';
import { DeckFile } from './deck-file.ts';

type Held = TemplateRecord['changes'];

export const recordAt = async (template: string): Promise<TemplateRecord | undefined> =>
  readRecord(await readFile(recordOf(template), 'utf8').catch(() => undefined));

const stampAt = (path: string): Promise<string | undefined> => stat(path).then(stampOf, () => undefined);

/** A template's line as its original had it. */
export function untied(file: DeckFile, text: string, line: number, held: Held): string {
  return inOrder(held.filter((each) => each.line === line)).reduce((rest, { from, now, bytes }) => {
    if (rest.startsWith(file.held(now), from))
      return rest.slice(0, from) + bytes + rest.slice(from + file.held(now).length);
    const message = `${file.path} was edited outside Perch, so ${now} is no longer on its line ${line}.`;
    throw new PerchError('template-edited', message);
  }, text);
}

/** Writes a deck that holds some changes as one that holds others, and gives those. */
export async function writeChanged(
  source: string,
  held: Held,
  target: string,
  changes: readonly DeckEdit[],
): Promise<Held> {
  const file = await DeckFile.at(source);
  const made: Held = [];
  const bytes = await file.rewritten(
    [...held, ...changes].map(({ line }) => line),
    (text, line) => {
      const original = untied(file, text, line, held);
      const shown = file.shown(original);
      let end = Infinity;
      return inOrder(changes.filter((each) => each.line === line)).reduceRight((rest, change) => {
        const { from, was, now } = change;
        const to = from + was.length;
        if (!was || !shown.startsWith(was, from) || to > end) {
          const message = `Line ${line} of ${basename(source)} does not have “${was.trim()}” in column ${from + 1}. Pick it again.`;
          throw new PerchError('template-edited', message);
        }
        end = from;
        made.push({ line, from, was, now, bytes: original.slice(from, to) });
        return rest.slice(0, from) + file.held(now) + rest.slice(to);
      }, original);
    },
  );
  await mkdir(dirname(target), { recursive: true }).catch((error: unknown) =>
    Promise.reject(fileError(error, target, 'save')),
  );
  await saveFile(target, bytes);
  // A script stays one that can be run.
  if (source !== target) await chmod(target, (await stat(source)).mode | 0o200).catch(() => {});
  return inOrder(made);
}

async function writeTemplate(
  source: string,
  from: TemplateRecord | undefined,
  target: string,
  { version, ties }: KeptDeck,
): Promise<void> {
  const isOwnWork = !from || from.stamp === (await stampAt(source));
  const record = (content: TemplateRecord): Promise<void> => saveFile(recordOf(target), [JSON.stringify(content)]);
  const before = await recordAt(target);
  // After a crash, no record is better than a wrong one.
  await rm(recordOf(target), { force: true });
  const changes = await writeChanged(source, from?.changes ?? [], target, ties).catch(async (error: unknown) => {
    if (before) await record(before);
    throw error;
  });
  await record({ version, changes, stamp: isOwnWork ? await stampAt(target) : undefined });
}

/** Whether another submit file in the folder, or another tab, names the template. */
async function isShared({ folder, file, inUse }: TemplateUser, template: string): Promise<boolean> {
  if (inUse.some((path) => folded(path) === folded(resolve(folder, template, platform)))) return true;
  for (const name of await readdir(folder).catch(() => [])) {
    if (!/\.(?:sub|submit|condor|job|jdl)$/i.test(name) || folded(name) === folded(basename(file ?? ''))) continue;
    const bytes = await readFile(join(folder, name)).catch(() => undefined);
    if (bytes?.includes(template) || bytes?.includes(template, 0, 'utf16le')) return true;
  }
  return false;
}

/** A place that is empty, or holds only what Perch can make again and nobody uses. */
async function freePlace(study: TemplateUser, name: string, version: string, not?: string): Promise<string> {
  const stem = parse(study.file ?? 'job').name.replace(/[^\w-]+/g, '_');
  for (let attempt = 0; ; attempt++) {
    const template = ['templates', attempt > 1 ? `${stem}-${attempt}` : attempt ? stem : [], name].flat().join('/');
    const path = resolve(study.folder, template, platform);
    const [stamp, record] = [await stampAt(path), await recordAt(path)];
    const isSpare = !stamp || (record?.version === version && record.stamp === stamp);
    if (isSpare && path !== not && !(await isShared(study, template))) return template;
  }
}

export async function versionAt(path: string): Promise<string | undefined> {
  const found = await scanFile(path);
  return found ? versionOf(found.scan.digest) : undefined;
}

export async function newTemplate(study: TemplateUser, original: string, ties: DeckEdit[]): Promise<KeptDeck> {
  const source = resolve(study.folder, original, platform);
  await DeckFile.at(source);
  const version = (await versionAt(source))!;
  const deck = { template: await freePlace(study, deckName(original), version, source), original, version, ties };
  await writeTemplate(source, undefined, resolve(study.folder, deck.template, platform), deck);
  return deck;
}

export async function keepTemplate(
  study: TemplateUser,
  deck: KeptDeck,
  mayCopy: boolean,
  copyFrom?: string,
): Promise<string> {
  const path = resolve(copyFrom ?? study.folder, deck.template, platform);
  const [stamp, record] = [await stampAt(path), await recordAt(path)];
  if (stamp && !copyFrom && isInStep(record, deck)) return deck.template;
  const isUsable = stamp && record?.version === deck.version;
  const original = resolve(study.folder, deck.original, platform);
  if (!isUsable && (await versionAt(original)) !== deck.version) {
    const message = `The template ${deck.template} is missing or is another’s, and ${deck.original} is no longer what it was made from.`;
    throw new PerchError('template-edited', message);
  }
  // A comment that came with the file must not be able to have a file written anywhere.
  const isOwn = /^templates\/(?:[\w-]+\/)?[^\\/]+$/.test(deck.template) && (isUsable || !stamp);
  const stays = !copyFrom && isOwn && !(await isShared(study, deck.template));
  if (!stays && !mayCopy) return deck.template;
  const template = stays ? deck.template : await freePlace(study, deckName(deck.template), deck.version, path);
  const target = resolve(study.folder, template, platform);
  await (isUsable ? writeTemplate(path, record, target, deck) : writeTemplate(original, undefined, target, deck));
  return template;
}
