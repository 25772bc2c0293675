import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, type DecorationSet } from '@codemirror/view';
import type { Range } from '../../core/text.ts';

export const lightLines = StateEffect.define<readonly Range[]>();

const lit = Decoration.line({ class: 'cm-lit' });

/** The lines that belong to the field in focus. */
export const litLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, { effects, changes, newDoc }) {
    const ranges = effects.findLast((effect) => effect.is(lightLines))?.value as readonly Range[] | undefined;
    if (!ranges) return decorations.map(changes);
    const starts = ranges.flatMap(({ from, to }) => {
      const first = newDoc.lineAt(from).number;
      const count = Math.min(newDoc.lineAt(to).number - first + 1, 200);
      return Array.from({ length: count }, (_, index) => lit.range(newDoc.line(first + index).from));
    });
    return Decoration.set(starts, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});
