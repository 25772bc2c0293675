import type { EditorState } from '@codemirror/state';
import { rewindWithFields } from '../ui/field-scope.svelte.ts';
import type { TextModel } from './text-model.svelte.ts';

/** For the forms of a text. Its history goes back with it, so that Undo can't bring back half of a refused entry. */
export function rewindTextWithFields(model: TextModel): void {
  const { view } = model;
  rewindWithFields<{ state: EditorState; shown: Pick<TextModel, 'text' | 'canUndo' | 'canRedo'> }>({
    get: () => ({ state: view.state, shown: { text: model.text, canUndo: model.canUndo, canRedo: model.canRedo } }),
    put({ state, shown }) {
      if (state.doc === view.state.doc) return;
      const { scrollTop } = view.scrollDOM;
      view.setState(state);
      view.scrollDOM.scrollTop = scrollTop;
      Object.assign(model, shown);
    },
    isSame: (a, b) => a.state.doc === b.state.doc,
  });
}
