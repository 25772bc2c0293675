import { AxeBuilder } from '@axe-core/playwright';
import { expect } from './app.ts';

async function violations(page, onlyRule) {
  // The usual mode opens a second page, which Electron does not allow.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  const found = await (onlyRule ? axe.withRules(onlyRule) : axe).analyze();
  return found.violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary.replace(/\s+/g, ' ')}`),
  );
}

/** Runs in the page. Forced colours drop tints and shadows, so a choice that only they mark looks unchosen. */
function unmarkedChoices() {
  const ground = (style) => (/, 0\)$|^rgba/.test(style.backgroundColor) ? undefined : style.backgroundColor);
  const canvas = ground(getComputedStyle(document.body));
  const lookOf = (element) =>
    [null, '::before', '::after']
      .map((part) => getComputedStyle(element, part))
      .map((style) => [style.color, ground(style) ?? canvas, style.outline, style.borderLeft, style.borderBottom])
      .join();
  return ['aria-pressed', 'aria-selected', 'aria-current'].flatMap((state) =>
    [...document.querySelectorAll(`[${state}]:not([${state}=false])`)]
      .filter((chosen) => {
        const value = chosen.getAttribute(state);
        const look = lookOf(chosen);
        chosen.removeAttribute(state);
        const isSame = lookOf(chosen) === look;
        chosen.setAttribute(state, value);
        return isSame && chosen.checkVisibility();
      })
      .map((chosen) => `unmarked in forced colours: ${chosen.outerHTML.slice(0, 160)}`),
  );
}

/** Audits what the window shows now: all of axe in light, its contrast rule in dark, and forced colours. */
export async function audit({ page }, name) {
  const look = (colorScheme, forcedColors) => page.emulateMedia({ colorScheme, forcedColors, reducedMotion: 'reduce' });
  await look('dark', 'active');
  const forced = await page.evaluate(unmarkedChoices);
  await look('dark', 'none');
  const dark = await violations(page, 'color-contrast');
  await look('light', 'none');
  expect.soft([...(await violations(page)), ...dark.map((words) => `dark ${words}`), ...forced], name).toEqual([]);
}
