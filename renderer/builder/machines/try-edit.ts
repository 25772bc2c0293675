import { PerchError } from '../../../core/errors.ts';
import type { Edit } from '../../../core/text.ts';
import { draft } from '../../state/draft.svelte.ts';

export interface EditTarget {
  edit(edits: Edit[]): void;
}

/** Makes an edit, or gives the reason why what was typed can't be written. */
export function tryEdit(edits: () => Edit[], target: EditTarget = draft): string | undefined {
  try {
    target.edit(edits());
    return undefined;
  } catch (error) {
    if (error instanceof PerchError) return error.message;
    throw error;
  }
}
