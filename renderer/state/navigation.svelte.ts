import * as v from 'valibot';
import { recall, remember } from './memory.svelte.ts';

const screenSchema = v.picklist(['builder', 'jobs', 'pool', 'rules', 'settings']);
export type ScreenName = v.InferOutput<typeof screenSchema>;

export const navigation: {
  /** Build and Pool rules show a tab. The second may have none yet, so `tabs.showScreen` leads there. */
  screen: ScreenName;
  /** One that a menu command opens. */
  dialog?: 'help' | 'chooseTemplate' | 'saveTemplate';
  /** The submit file of the study that is being exported. */
  exporting?: string;
} = $state({ screen: recall('screen', screenSchema, 'builder') });

export const closeDialog = (): void => void (navigation.dialog = undefined);

$effect.root(() => {
  $effect(() => remember('screen', navigation.screen));
});
