// A template that Perch keeps must still stand for the user's file, and hold what the submit file says.
import { isNumber } from '../../forms/decks/fields.ts';
import { filled } from '../../forms/decks/formats.ts';
import {
  columnOf,
  deckName,
  isInStep,
  newVersionOf,
  readKept,
  readRecord,
  recordOf,
  withKeptComments,
  type KeptDeck,
} from '../../forms/decks/kept.ts';
import { rowInWords } from '../../submit/decks/decks.ts';
import type { Comment } from '../../submit/document.ts';
import { editsTo } from '../../submit/edit.ts';
import { markedComments } from '../../submit/marked-comments.ts';
import { resolve } from '../../submit/paths.ts';
import { MOST_JOBS } from '../job/places.ts';
import type { Rule, Subject } from '../rule.ts';

function* keptIn({
  doc,
  world,
}: Subject): Generator<{ deck: KeptDeck; at: Comment; template: string; original: string }> {
  const path = (written: string): string => resolve(world.folder, written, world.platform);
  for (const deck of world.fileChecks ? readKept(doc) : []) {
    const at = markedComments(doc, 'perch-template').find(({ text }) => text.includes(deck.template))!;
    yield { deck, at, template: path(deck.template), original: path(deck.original) };
  }
}

const originalChanged: Rule = {
  id: 'original-changed',
  severity: 'error',
  step: 'files',
  description: 'A [varied deck](decks.md#when-the-original-changes) that has changed since its template was made',
  fix: 'Take the new file, or keep the template',
  *check(subject) {
    const { doc, disk } = subject;
    for (const { deck, at, template, original } of keptIn(subject)) {
      const keptOver = newVersionOf(deck, disk.deck(original)?.digest);
      if (!keptOver) continue;
      const decks = readKept(doc).map((each) => (each.template === deck.template ? { ...each, keptOver } : each));
      const { text } = withKeptComments(doc, decks);
      const lines = text.split(/\r?\n/).filter((line) => line.includes(`, kept over ${keptOver}`));
      yield {
        at,
        message: `${deck.original} has changed since its template was made, so the jobs would run the old one.`,
        fixes: [{ label: 'Keep the template', edits: editsTo(doc, text), lines }],
        fileFix: {
          kind: 'take-original',
          path: template,
          advice: 'Open the submit file in the window, and choose “Take the new file”',
        },
      };
    }
  },
};

const templateOutOfStep: Rule = {
  id: 'template-out-of-step',
  severity: 'error',
  step: 'files',
  description: 'A template that does not hold the variations that the submit file lists',
  fix: 'Make it again',
  replaces: ['missing-template'],
  *check(subject) {
    const { disk } = subject;
    for (const { deck, at, template } of keptIn(subject)) {
      const [json, scan] = [disk.text(recordOf(template)), disk.deck(template)];
      if (json === undefined || scan === undefined) continue;
      const isHeld = deck.ties.every(
        ({ now }) => !now.startsWith('$') || scan?.macros.some(({ text }) => text === now),
      );
      if (scan && isHeld && isInStep(readRecord(json), deck)) continue;
      yield {
        at,
        message: `The template ${deck.template} does not vary ${deckName(deck.original)} as this file says.`,
        fileFix: { kind: 'remake-template', path: template, advice: 'Open the submit file in the window, and save it' },
      };
    }
  },
};

/** A field with a format refuses these by itself. In free text, only the tie knows that a number stood there. */
const notANumber: Rule = {
  id: 'not-a-number',
  severity: 'error',
  step: 'runs',
  description: 'An empty cell, or one with a decimal comma, where a varied deck had a number',
  *check(subject) {
    const { expansion } = subject;
    for (const { deck, at } of keptIn(subject)) {
      const plain = deck.ties.filter(({ was, now }) => now.startsWith('$(') && isNumber(was.trim()));
      const ties = new Map(plain.map((tie) => [tie.now, tie]));
      for (let index = 0; ties.size > 0 && index < Math.min(expansion.known, MOST_JOBS); index++) {
        const job = expansion.job(index);
        for (const [macro, { was, line }] of ties) {
          const value = filled({ macro, was }, job.expand(macro));
          if ('text' in value) continue;
          ties.delete(macro);
          const place = `line ${line.toLocaleString('en')} of ${deckName(deck.original)}`;
          yield { at, message: `${rowInWords(job)}: for ${place}, ${columnOf(macro)} ${value.words}.` };
        }
      }
    }
  },
};

export const keptDeckRules = [originalChanged, templateOutOfStep, notANumber];
