import { fromBytes, toBytes } from '../../classad/bytes.ts';
import { printValue } from '../../classad/print.ts';
import { embedded, hasLatePart, partsIn } from '../late.ts';
import { splitWords, trimSpace } from '../lines.ts';
import { resolve } from '../paths.ts';
import { quoted, Refusal } from '../refusal.ts';
import { readsAs25, type World } from '../world.ts';
import type { Expander } from './expander.ts';
import { macroInteger, macroReal, valueOfText } from './numbers.ts';
import type { CompiledReference } from './template.ts';

export interface PathStyle {
  /** Whether a backslash separates, as it does on Windows. */
  backslashes: boolean;
  /** Where a relative path starts, for the letter f. */
  folder: () => string;
}

/** Where the last `count` folders of a path start. */
function foldersStart(path: string, count: number): number {
  const starts = [...path.matchAll(/[\\/]/g)].map((separator) => separator.index + 1);
  return starts[starts.length - 1 - count] ?? 0;
}

/** `$F` with its lower-case letters: p path, d last folder, n name, x extension, and f b w u q a, which restyle them. */
function fileParts(letters: string, value: string, { backslashes, folder }: PathStyle): string {
  const has = (letter: string): boolean => letters.includes(letter);
  let path = /^(["']).*\1$/s.test(value) ? value.slice(1, -1) : value;
  if (has('f') && !(backslashes ? /^(?:[\\/]|.:)/ : /^\//).test(path)) {
    path = `${folder().replace(/[\\/]$/, '')}/${path.replace(/^\.\/(?=.)/, '')}`;
  }
  const slash = letters.match(/[wu]/g)?.at(-1);
  if (slash) path = path.replace(/[\\/]/g, slash === 'w' ? '\\' : '/');

  const name = Math.max(path.lastIndexOf('/'), backslashes ? path.lastIndexOf('\\') : -1) + 1;
  const dot = path.lastIndexOf('.');
  const extension = dot > name ? dot : path.length;
  const bare = has('b') ? 1 : 0;
  const folders = letters.split('d').length - 1;
  const wantsFile = has('n') || has('x');
  const wantsFolder = (has('p') || folders > 0) && (name > 0 || !wantsFile);

  let from = 0;
  let to = has('n') && !has('x') ? extension : path.length;
  if (wantsFolder) {
    if (folders) from = foldersStart(path, folders);
    if (!wantsFile) to = Math.max(0, name - bare);
  } else if (wantsFile) from = has('n') ? name : extension + bare;
  const quote = has('q') ? (has('a') ? "'" : '"') : '';
  return quote + path.slice(from, to) + quote;
}

export const conversion =
  /^((?:[^%]|%%)*)%([-+ #0']*)(\d{0,4})(?:\.(\d{0,2}))?(hh?|ll?|[Lqjzt])?([a-zA-Z])((?:[^%]|%%)*)$/;

/** `magnitude` times ten to the `power`, rounded as C does: exactly, and ties to even. */
function scaled(magnitude: number, power: number): string {
  const [mantissa, exponent] = magnitude.toExponential(100).split('e');
  const digits = BigInt(mantissa!.replace('.', ''));
  const shift = 100 - Number(exponent) - power;
  if (shift <= 0) return String(digits * 10n ** BigInt(-shift));
  const unit = 10n ** BigInt(shift);
  const whole = digits / unit;
  const twiceRest = (digits % unit) * 2n;
  return String(twiceRest > unit || (twiceRest === unit && whole % 2n) ? whole + 1n : whole);
}

function fixed(magnitude: number, decimals: number): string {
  // Where nothing is rounded, JavaScript's far quicker digits are C's.
  const quick = magnitude.toFixed(Math.min(decimals, 100));
  if (magnitude < 1e15 && quick.length <= 16 && Number(quick) === magnitude) return quick;
  const digits = scaled(magnitude, decimals).padStart(decimals + 1, '0');
  return decimals ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits;
}

function scientific(magnitude: number, decimals: number): string {
  const quick = magnitude.toExponential(decimals);
  if (decimals < 15 && Number(quick) === magnitude) return quick.replace(/(?<=e.)\d$/, '0$&');
  let exponent = Number(magnitude.toExponential(100).split('e')[1]);
  const digits = scaled(magnitude, decimals - exponent).padEnd(decimals + 1, '0');
  if (digits.length > decimals + 1) exponent++;
  const fraction = decimals ? `.${digits.slice(1, decimals + 1)}` : '';
  return `${digits[0]}${fraction}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

function realDigits(magnitude: number, letter: string, precision: number, keepsZeros: boolean): string {
  if (!Number.isFinite(magnitude)) return Number.isNaN(magnitude) ? 'nan' : 'inf';
  if (letter === 'f') return fixed(magnitude, precision);
  if (letter === 'e') return scientific(magnitude, precision);
  const decimals = Math.max(precision, 1) - 1;
  const long = scientific(magnitude, decimals);
  const exponent = Number(long.split('e')[1]);
  const text = exponent < -4 || exponent > decimals ? long : fixed(magnitude, decimals - exponent);
  return keepsZeros || !text.includes('.') ? text : text.replace(/\.?0*(?=e|$)/, '');
}

/** One value through a C format. Undefined where the format has no single conversion that suits the value's type. */
export function printf(format: string, value: bigint | number | string): string | undefined {
  const [, before = '', flags = '', width, precision, size = '', letter = '?', after = ''] =
    conversion.exec(format) ?? [];
  const kind = letter.toLowerCase();
  let prefix = flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
  let body: string;
  let padsWithZeros = flags.includes('0');
  if (typeof value === 'string') {
    if (letter !== 's') return undefined;
    [prefix, padsWithZeros] = ['', false];
    body = precision === undefined ? value : value.slice(0, Number(precision));
  } else if (typeof value === 'number') {
    if (!'efg'.includes(kind)) return undefined;
    if (value < 0 || Object.is(value, -0)) prefix = '-';
    body = realDigits(Math.abs(value), kind, Number(precision ?? 6), flags.includes('#'));
  } else {
    if (!'diuoxX'.includes(letter)) return undefined;
    const bits = size === '' ? 32 : size === 'h' ? 16 : size === 'hh' ? 8 : 64;
    const isSigned = 'di'.includes(letter);
    const whole = isSigned ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
    if (whole < 0n) prefix = '-';
    if (!isSigned) prefix = flags.includes('#') && whole && kind !== 'u' ? (kind === 'x' ? '0x' : '0') : '';
    body = (whole < 0n ? -whole : whole).toString(kind === 'x' ? 16 : kind === 'o' ? 8 : 10);
    body = body.padStart(Number(precision ?? 0), '0');
    padsWithZeros &&= precision === undefined;
  }
  const room = Number(width);
  const text = prefix + (padsWithZeros && !flags.includes('-') ? body.padStart(room - prefix.length, '0') : body);
  const field = flags.includes('-') ? text.padEnd(room) : text.padStart(room);
  return before.replaceAll('%%', '%') + (letter === kind ? field : field.toUpperCase()) + after.replaceAll('%%', '%');
}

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
  return macroInteger(text, reseeded(text, expander)) ?? notNumber(call, name, text);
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
    const value = macroReal(text, reseeded(text, expander)) ?? notNumber('REAL', name, text);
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
function deferred({ call, body }: CompiledReference, expander: Expander): string | undefined {
  const written = body.split(',');
  const count = call === 'CHOICE' && written.length > 2 ? 1 : (macroArguments[call] ?? 0);
  const values = written.slice(0, count).map((name) => expander.preview(trimSpace(name)));
  if (!values.some((value) => value && hasLatePart(value))) return undefined;
  const args = written.map((text, place) => (values[place] === undefined ? text : partsIn(values[place])));
  return embedded({ kind: 'call', call, args });
}

export function callFunction(reference: CompiledReference, expander: Expander): string {
  const { call, body } = reference;
  if (call.startsWith('F')) return pathParts(call.slice(1).toLowerCase(), body, expander);
  return (expander.scope.defers && deferred(reference, expander)) || functions[call]!(body, expander);
}
