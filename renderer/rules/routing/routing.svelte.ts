import { createContext } from 'svelte';
import { readRouting } from '../../../core/admin/routing/read.ts';
import type { Route, Routing } from '../../../core/admin/routing/routing.ts';
import { writeRouting } from '../../../core/admin/routing/write.ts';
import type { Edit } from '../../../core/text.ts';
import { useRules } from '../../documents/rules.svelte.ts';

/** The routing form's view of the rules' text. */
export class RoutingForm {
  readonly #rules = useRules();
  readonly current: Routing = $derived(readRouting(this.#rules.settings));

  write(wanted: Routing, options?: { repair: boolean }): void {
    this.#rules.edit(this.#edits(wanted, options?.repair));
  }

  setRoutes(routes: Route[]): void {
    this.write({ ...this.current, routes });
  }

  editsFor(index: number, part: Partial<Route>): Edit[] {
    const { routes } = this.current;
    const changed = routes.with(index, { ...routes[index]!, ...part });
    return this.#edits({ ...this.current, routes: changed });
  }

  #edits(wanted: Routing, repair?: boolean): Edit[] {
    const { settings, stamp, taken } = this.#rules;
    return writeRouting(settings, wanted, { stamp, taken, repair });
  }
}

/** One for the section and all its routes, so that the text is read once. */
export const [useRouting, provideRouting] = createContext<RoutingForm>();
