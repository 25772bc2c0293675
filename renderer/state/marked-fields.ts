import { fieldsOn, showFirstMarked } from '../ui/field-scope.svelte.ts';
import type { ScreenName } from './navigation.svelte.ts';
import { notices } from './notices.svelte.ts';

/**
 * Whether the screen's text says all that its fields show. If not, the user is taken to the marked field, and told
 * that nothing was `done`, such as "saved".
 */
export function fieldsAreWritten(screen: ScreenName, done: string): boolean {
  const marked = showFirstMarked(fieldsOn(screen));
  if (marked) notices.show(`Not ${done}. Correct the marked field, or press Esc in it to keep what it held.`, 'info');
  return !marked;
}
