import type { MenuCommand } from '../../core/api/menu.ts';
import { notices } from '../state/notices.svelte.ts';
import { copyRules, openRules, saveRules, saveRulesAs } from '../state/rules-file.ts';
import { siteRules } from '../state/site-rules.svelte.ts';

/** On the Pool rules screen, the commands for a text are for its text. */
export const rulesActions: Partial<Record<MenuCommand, () => unknown>> = {
  open: () => openRules(),
  save: saveRules,
  saveAs: saveRulesAs,
  copyFile: copyRules,
  saveTemplate: () => notices.show('A template is a job. Go to Build to save yours as one.', 'info'),
  undo: () => siteRules.model.undo(),
  redo: () => siteRules.model.redo(),
  find: () => siteRules.model.find(),
};
