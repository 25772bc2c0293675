import { decimalIn, plainText, readSize, refuseGrouped, refuseText, sizeIn, type SizeUnit } from '../amounts.ts';

const unitOf = (attribute: string): SizeUnit | undefined =>
  /^(total(slot)?|detected)?memory$/i.test(attribute)
    ? 'MB'
    : /^(total(slot)?)?disk$/i.test(attribute)
      ? 'KB'
      : undefined;

/**
 * What an attribute is compared with, or set to. `usual` is a value that it is known to have: text that is no number
 * would never equal one.
 */
export function readConditionValue(typed: string, attribute: string, usual?: ConditionValue): ConditionValue {
  const text = typed.trim();
  if (!text) refuseText('Type a value, or remove this row.');
  const value = typedValue(text, typeof usual === 'string');
  if (usual === undefined && !unitOf(attribute) && /^0\d+$|^\d+\.\d+0$/.test(text)) {
    refuseGrouped(text);
    refuseText(`As a number, ${text} would be ${Number(text)}. Type that, or "${text}" with the quotes.`);
  }
  if (typeof usual === 'string' || /^".*"$/.test(text) || typeof value === 'bigint') return value;
  const unit = unitOf(attribute);
  if (unit) return BigInt(sizeIn(readSize(text, unit), unit));
  const isNumber = typeof usual === 'number' || typeof usual === 'bigint';
  // A version such as 1.2.3 is text, and so is a name such as 2e5 unless the attribute is known to hold numbers.
  const number = isNumber || /^[+-]?\d*[.,]\d+$/.test(plainText(text)) ? decimalIn(text) : undefined;
  if (number === undefined && isNumber) refuseText(`${attribute} is a number. Type one, such as ${usual}.`);
  if (typeof usual === 'boolean' && typeof value !== 'boolean') refuseText(`Type true or false for ${attribute}.`);
  return number ?? value;
}

export type ConditionValue = string | number | bigint | boolean;

/** What typed text stands for. It stays text if it is in quotes, or if the attribute is known to hold text. */
export function typedValue(typed: string, holdsText: boolean): ConditionValue {
  const text = typed.trim();
  const quoted = /^"(.*)"$/.exec(text);
  if (quoted || holdsText) return quoted?.[1] ?? text;
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  if (/^-?\d{1,18}$/.test(text)) return BigInt(text);
  return /^-?\d{1,18}[.,]\d+$/.test(text) ? Number(text.replace(',', '.')) : text;
}
