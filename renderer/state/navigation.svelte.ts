import { recall, remember } from './memory.ts';

export type ScreenName = 'builder' | 'jobs' | 'pool' | 'rules' | 'settings';

/** `step` is the name of a folder under renderer/builder. */
export const navigation: { screen: ScreenName; step: string } = $state(
  recall('navigation', { screen: 'builder', step: 'program' }),
);

$effect.root(() => {
  $effect(() => remember('navigation', navigation));
});
