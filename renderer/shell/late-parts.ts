// What the first screen does not need. It is one bundle, which late.svelte.ts loads once that screen is drawn.
import type { Component } from 'svelte';
import Jobs from '../jobs/Screen.svelte';
import Pool from '../pool/Screen.svelte';
import Settings from '../settings/Screen.svelte';

export * as builder from '../builder/late-parts.ts';
export { default as ChooseTemplate } from '../builder/templates/ChooseTemplate.svelte';
export { default as SaveTemplate } from '../builder/templates/SaveTemplate.svelte';
export { default as HelpDialog } from '../help/HelpDialog.svelte';
export { default as ExportStudy } from '../jobs/entries/ExportDialog.svelte';
export { default as OriginDialog } from '../jobs/origin/OriginDialog.svelte';
export { default as Rules } from '../rules/Screen.svelte';
export { default as ConnectionDialog } from '../settings/ConnectionDialog.svelte';
export { default as BrokenSiteFileBar } from '../settings/site-file/BrokenSiteFileBar.svelte';
export { default as ChooseConnection } from './ChooseConnection.svelte';
export { default as DamagedHistoryBar } from './DamagedHistoryBar.svelte';
export { default as LogIn } from './LogIn.svelte';

export const screens: Record<string, Component> = { jobs: Jobs, pool: Pool, settings: Settings };
