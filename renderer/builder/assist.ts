import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import type { Extension } from '@codemirror/state';
import { hoverTooltip, keymap, tooltips, type Tooltip } from '@codemirror/view';
import { explain, placeAt, suggest } from '../../core/forms/assist/suggest.ts';
import { plural } from '../../core/words.ts';
import type { JobDocument } from '../documents/job.svelte.ts';
import { analyst } from '../state/analyst.svelte.ts';

async function complete(draft: JobDocument, { pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
  const place = placeAt(draft.doc, pos);
  if (!place) return null;
  const { from, to } = place;
  if (place.kind === 'attribute-value') {
    const text = draft.text.slice(from, pos).replace('"', '');
    const values = await analyst.query('commonValues', { attribute: place.attribute, text });
    const options = values.map(({ text: label, machines }) => ({ label, detail: plural(machines, 'machine') }));
    return { from, to, options, filter: false };
  }
  const needsALetter = place.kind === 'command' || (place.kind === 'attribute' && place.of !== 'machine');
  if (needsALetter && pos === from && !explicit) return null;
  return { from, to, options: suggest(draft.doc, place, analyst.pool?.attributes ?? []), validFor: /^\w*$/ };
}

function help(draft: JobDocument, position: number): Tooltip | null {
  const place = placeAt(draft.doc, position);
  const textContent = place?.word && explain(draft.doc, place);
  if (!textContent) return null;
  const dom = Object.assign(document.createElement('div'), { className: 'cm-help', textContent });
  return { pos: place.from, end: place.to, above: true, create: () => ({ dom }) };
}

/** Completion and hover help for a job's text. */
export const assist = (draft: JobDocument): Extension => [
  autocompletion({ override: [(context) => complete(draft, context)], icons: false }),
  keymap.of([{ key: 'Tab', run: acceptCompletion }]),
  hoverTooltip((_view, position) => help(draft, position), { hideOnChange: true }),
  tooltips({ position: 'fixed' }),
];
