import { readRouting } from '../../../core/site/routing/read.ts';
import type { Route, Routing } from '../../../core/site/routing/routing.ts';
import { writeRouting } from '../../../core/site/routing/write.ts';
import type { Edit } from '../../../core/text.ts';
import { siteRules } from '../../state/site-rules.svelte.ts';

/** The routing form's view of the rules' text. */
class RoutingForm {
  readonly current: Routing = $derived(readRouting(siteRules.settings));

  write(wanted: Routing, options?: { repair: boolean }): void {
    siteRules.edit(this.#edits(wanted, options?.repair));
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
    const { settings, stamp, taken } = siteRules;
    return writeRouting(settings, wanted, { stamp, taken, repair });
  }
}

export const routing = new RoutingForm();
