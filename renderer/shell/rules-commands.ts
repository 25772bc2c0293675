import type { MenuCommand } from '../../core/api/menu.ts';
import { openRules, saveRules, saveRulesAs } from '../state/rules-file.ts';
import { siteRules } from '../state/site-rules.svelte.ts';

/** On the Pool rules screen, the commands for a text are for its text. */
export const rulesActions: Partial<Record<MenuCommand, () => unknown>> = {
  open: () => openRules(),
  save: saveRules,
  saveAs: saveRulesAs,
  undo: () => siteRules.model.undo(),
  redo: () => siteRules.model.redo(),
  find: () => siteRules.model.find(),
};
