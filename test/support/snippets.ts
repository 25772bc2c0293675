import { actionLine } from '../../core/admin/routing/actions.ts';
import { moved, newRoute } from '../../core/admin/routing/routing.ts';
import { readRouting } from '../../core/admin/routing/read.ts';
import { writeRouting } from '../../core/admin/routing/write.ts';
import { readSettings } from '../../core/pool/settings.ts';
import { applyEdits } from '../../core/text.ts';

function changed(text, writing, alter) {
  const settings = readSettings(text);
  const routing = { ...readRouting(settings), mode: 'first' };
  return applyEdits(text, writeRouting(settings, { ...routing, routes: alter(routing, settings) }, writing));
}

/** What the Routing form writes for these rules, each a condition and the machine that it sends jobs to. */
export function snippet(rules, writing) {
  const add = (text, [clause, machine]) =>
    changed(text, writing, (routing, settings) => [
      ...routing.routes,
      {
        ...newRoute(settings, routing, writing.taken ?? []),
        clauses: [clause],
        lines: [actionLine({ kind: 'machines', names: [machine] })],
      },
    ]);
  return rules.reduce(add, '');
}

/** With the first two rules swapped. */
export const reordered = (text, writing) => changed(text, writing, ({ routes }) => moved(routes, 0, 1));
