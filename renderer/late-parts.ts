// What the first screen does not need. It is one bundle, which state/late.svelte.ts loads once that screen is drawn.
import type { Component } from 'svelte';
import Jobs from './jobs/Screen.svelte';
import Pool from './pool/Screen.svelte';
import Rules from './rules/Screen.svelte';
import Settings from './settings/Screen.svelte';

export { default as ChooseTemplate } from './builder/templates/ChooseTemplate.svelte';
export { default as SaveTemplate } from './builder/templates/SaveTemplate.svelte';
export { assist } from './editor/assist.ts';
export { default as LogIn } from './guide/LogIn.svelte';
export { default as ConnectionDialog } from './settings/ConnectionDialog.svelte';
export { default as BrokenSiteFileBar } from './settings/site-file/BrokenSiteFileBar.svelte';
export { default as HelpDialog } from './help/HelpDialog.svelte';
export { default as ChooseConnection } from './shell/ChooseConnection.svelte';
export { default as DamagedHistoryBar } from './shell/DamagedHistoryBar.svelte';
export { rulesActions } from './shell/rules-commands.ts';
export { moveDraft, tellOfMove } from './state/move-draft.ts';
export { openRules } from './state/rules-file.ts';

export const screens: Record<string, Component> = { jobs: Jobs, pool: Pool, rules: Rules, settings: Settings };
export const steps = import.meta.glob<Component>('./builder/*/Step.svelte', { eager: true, import: 'default' });
