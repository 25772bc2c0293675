import { fromBytes, toBytes } from '../../classad/bytes.ts';
import { printValue } from '../../classad/print.ts';
import { readsAs25 } from '../dialect.ts';
import { embedded, hasLatePart, partsIn } from '../late.ts';
import { splitWords, trimSpace } from '../lines.ts';
import { resolve } from '../paths.ts';
import { quoted, Refusal } from '../refusal.ts';
import type { World } from '../world.ts';
import type { Expander } from './expander.ts';
import { fileParts } from './file-parts.ts';
import { integerOf, realOf, valueOfText } from './numbers.ts';
import { printf } from './printf.ts';
import type { Reference } from './template.ts';

function refuse(message: string): never {
  throw new Refusal('macro-function', message);
}

const commaList = (text: string): string[] => text.split(',').map(trimSpace).filter(Boolean);

function splitAtComma(text: string): [string, string | undefined] {
  const comma = text.indexOf(',');
  return comma < 0 ? [text, undefined] : [text.slice(0, comma), text.slice(comma + 1)];
}

function notNumber(call: string, name: string, text: string): never {
  if (name.includes('$('))
    refuse(`$${call}() ends at the first ). Set a macro to the expression, and give that macro's name.`);
  return refuse(
    `$${call}() needs a number or arithmetic, but ${text === name ? 'has' : `${name} is`} ${quoted(text)}.`,
  );
}

function integerArgument(call: string, name: string, expander: Expander): bigint {
  const text = expander.argument(name);
  return integerOf(text, reseeded(text, expander)) ?? notNumber(call, name, text);
}

/** ClassAd's own random() must also differ from job to job. */
function reseeded(text: string, expander: Expander): World {
  const { world } = expander.scope;
  return /random/i.test(text) ? { ...world, seed: expander.draw(2 ** 31) } : world;
}

function formatted(call: string, format: string, value: bigint | number | string, example: string): string {
  return (
    printf(format, value) ?? refuse(`${quoted(format)} is no format for $${call}(). Write one such as ${example}.`)
  );
}

function pathParts(letters: string, name: string, expander: Expander): string {
  const { world } = expander.scope;
  const backslashes = world.submitter.opSys === 'WINDOWS' || world.platform === 'win32';
  const folder = (): string => {
    const written = expander.raw('initialdir') ?? '';
    return /\$F\w*f/i.test(written) ? world.folder : resolve(world.folder, expander.expand(written), world.platform);
  };
  return fileParts(letters, expander.argument(name), { backslashes, folder });
}

const functions: Record<string, (body: string, expander: Expander) => string> = {
  ENV(body, { scope }) {
    const [name = '', ...fallback] = body.split(':');
    return scope.lookup.env(name) ?? (fallback.length ? fallback.join(':') : 'UNDEFINED');
  },

  INT(body, expander) {
    const [name, format] = splitAtComma(body);
    const value = integerArgument('INT', name, expander);
    return format === undefined ? String(value) : formatted('INT', format, value, '%03d');
  },

  REAL(body, expander) {
    const [name, format] = splitAtComma(body);
    const text = expander.argument(name);
    const value = realOf(text, reseeded(text, expander)) ?? notNumber('REAL', name, text);
    const printed = formatted('REAL', format ?? '%.16G', value, '%.2f');
    return format === undefined || printed.includes('.') ? printed : `${printed}.0`;
  },

  STRING(body, expander) {
    const [name, format = '%s'] = splitAtComma(body);
    const text = expander.argument(name);
    const value = valueOfText(text, reseeded(text, expander));
    return formatted('STRING', format, typeof value === 'string' ? value : text, '%10s');
  },

  EVAL(body, expander) {
    const text = expander.argument(body);
    const value = valueOfText(text, reseeded(text, expander));
    if (value === null) return (expander.raw(body) ?? body).includes('$') ? text : '';

    return typeof value === 'string' ? value : printValue(value, 'new');
  },

  SUBSTR(body, expander) {
    const [name, range = refuse('Say where $SUBSTR() starts, as in $SUBSTR(name,0,3).')] = splitAtComma(body);
    const [start, length] = splitAtComma(range).map((bound) =>
      bound === undefined ? undefined : Number(integerArgument('SUBSTR', bound, expander)),
    );
    return fromBytes(
      toBytes(expander.expand(expander.raw(name) ?? ''))
        .slice(start)
        .slice(0, length),
    );
  },

  CHOICE(body, expander) {
    const [position = '', ...listed] = commaList(body);
    if (!listed.length) refuse('Give $CHOICE() a position and a list, as in $CHOICE(Process,a,b,c).');
    const index = Number(integerArgument('CHOICE', position, expander));
    const named = (name: string): string =>
      expander.raw(name) ?? refuse(`$CHOICE() takes its list from the macro ${quoted(name)}, which is not set.`);
    const list = listed.length > 1 ? listed : commaList(expander.expand(named(listed[0]!)));
    return list[index] ?? refuse(`$CHOICE() has no item ${index}: its ${list.length} items are numbered from 0.`);
  },

  RANDOM_CHOICE(body, expander) {
    const listed = commaList(body);
    const named = listed.length === 1 ? expander.raw(listed[0]!) : undefined;
    const list = named === undefined ? listed : splitWords(expander.expand(named));
    return list[expander.draw(list.length)] ?? refuse('Give $RANDOM_CHOICE() a list, as in $RANDOM_CHOICE(a,b,c).');
  },

  RANDOM_INTEGER(body, expander) {
    const [least = NaN, most = NaN, step = 1] = commaList(body).map((bound) => parseInt(bound, 10));
    if (!(least <= most && step >= 1)) {
      refuse('Give $RANDOM_INTEGER() the least and the greatest whole number, and optionally a step: (1,100,5).');
    }
    return String(BigInt(least + expander.draw(Math.floor((most - least) / step) + 1) * step));
  },

  BASENAME(body, expander) {
    const comma = readsAs25(expander.scope.world) ? body.lastIndexOf(',') : -1;
    if (comma < 0) return pathParts('nx', body, expander);
    const name = pathParts('nx', body.slice(0, comma), expander);
    const suffix = body.slice(comma + 1).trimStart();
    return name.toLowerCase().endsWith(suffix.toLowerCase()) ? name.slice(0, name.length - suffix.length) : name;
  },

  DIRNAME: (body, expander) => pathParts('p', body, expander),
};

/** How many of a calculation's arguments, from the first, may name a macro. */
const macroArguments: Record<string, number> = { INT: 1, REAL: 1, STRING: 1, EVAL: 1, SUBSTR: 3, CHOICE: 2 };

/** A calculation on something that only condor_submit knows is left for it to do. */
function deferred({ call, body }: Reference, expander: Expander): string | undefined {
  const written = body.split(',');
  const count = call === 'CHOICE' && written.length > 2 ? 1 : (macroArguments[call] ?? 0);
  const values = written.slice(0, count).map((name) => expander.preview(trimSpace(name)));
  if (!values.some((value) => value && hasLatePart(value))) return undefined;
  const args = written.map((text, place) => (values[place] === undefined ? text : partsIn(values[place])));
  return embedded({ kind: 'call', call, args });
}

export function callFunction(reference: Reference, expander: Expander): string {
  const { call, body } = reference;
  if (call.startsWith('F')) return pathParts(call.slice(1).toLowerCase(), body, expander);
  return (expander.scope.defers && deferred(reference, expander)) || functions[call]!(body, expander);
}
