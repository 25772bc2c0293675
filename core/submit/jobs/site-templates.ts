import { splitWords, trimSpace } from '../lines.ts';
import { quoted, Refusal } from '../refusal.ts';
import type { World } from '../world.ts';

/** The text that the site has set up for `use template : name`. */
export function templateText(name: string, { submitter: { config } }: World): string | undefined {
  const isListed = splitWords(config.SUBMIT_TEMPLATE_NAMES?.toUpperCase() ?? '').includes(name.toUpperCase());
  return isListed ? config[`SUBMIT_TEMPLATE_${name.toUpperCase()}`] : undefined;
}

/** Fills in `$(1)` and its kin: 0 is all the arguments, `?` asks for one, `#` counts them and `+` takes the rest. */
function withArguments(text: string, written: string): string {
  const given = trimSpace(written) ? written.split(',').map(trimSpace) : [];
  return text.replace(/\$\((\d+)([?#+]?)(?::([^)]*))?\)/g, (_, digits: string, mark: string, fallback: string = '') => {
    const place = Number(digits);
    const rest = given.slice(Math.max(0, place - 1));
    if (mark === '#') return String(rest.length);
    const value = place === 0 ? trimSpace(written) : mark === '+' ? rest.join(',') : (rest[0] ?? '');
    return mark === '?' ? String(Number(value !== '')) : value || fallback;
  });
}

/** The texts that `use template : a, b(1, 2)` stands for. */
export function usedTemplates(list: string, world: World): { name: string; text: string }[] {
  return [...list.matchAll(/([^\s,(]+)\s*(?:\(([^)]*)\))?/g)].map(([, name = '', written = '']) => {
    const text = templateText(name, world);
    if (text !== undefined) return { name, text: withArguments(text, written) };
    throw new Refusal(
      'use',
      `The access point has no template ${quoted(name)}. Check the name, or connect to the pool that has it.`,
    );
  });
}
