// What a job gets for a workbook's cell: its value, whatever the format makes of it.
import type { CellObject } from '@e965/xlsx';

export interface CellValue {
  text: string;
  /** What the sheet shows, where that is another number or no plain one. */
  shown?: string;
  /** A date or time whose look hides part of it, in full. */
  inFull?: string;
}

/** SheetJS's number formats. */
export interface Formats {
  is_date(format: string): boolean;
  format(format: string, value: number, options?: { date1904?: boolean }): string;
}

const FULL_DATE = 'yyyy-mm-dd hh:mm:ss';

/** Excel holds 15 digits, and what lies beyond is the noise of binary fractions. */
const held = (value: number): string => String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(15)));

/** A format's first section, less its quoted text, colour and locale. */
const codeOf = (format: string): string =>
  format.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]/gi, '').split(';')[0]!;

/** Such as 007, 12-0034 or RUN-007. With a currency or a unit it is an amount. */
function isIdentifier(value: number, format: string, shown: string): boolean {
  const isPadded = /^[^\d#?.,%/]*00+(?:[ -]0+)*$/.test(codeOf(format).trim());
  return Number.isInteger(value) && isPadded && /^[\p{L}\d_#-][\p{L}\d_ .-]*\d(?:\.\p{L}+)?$/u.test(shown);
}

function dateValue(value: number, format: string, shown: string, formats: Formats, date1904?: boolean): CellValue {
  const written = (as: string): string => {
    try {
      return formats.format(as, value, { date1904 });
    } catch {
      return formats.format(Number.isInteger(value) ? 'yyyy-mm-dd' : FULL_DATE, value, { date1904 });
    }
  };
  // Excel's short dates follow the reader's country, so they are given in the one order that can't be misread.
  const iso = { 'm/d/yy': 'yyyy-mm-dd', 'm/d/yy h:mm': 'yyyy-mm-dd hh:mm' }[format];
  // SheetJS shows nothing for dd.mm.yyyy, whose points it takes for decimal ones.
  const text = iso ? written(iso) : shown || written(format.replace(/(?<=[dmy])\./gi, '\\.'));
  // No date has that value, and Excel shows only ####.
  if (!text) return { text: held(value), shown: '####' };
  const code = codeOf(format);
  const [hasDay, hasTime] = [/[dy]|mmm/i.test(code), /[hs]/i.test(code)];
  if (hasDay && !hasTime && !Number.isInteger(value)) return { text, inFull: written(FULL_DATE) };
  const overflows = hasTime && !hasDay && !code.includes('[') && value >= (/h/i.test(code) ? 1 : 1 / 24);
  return overflows ? { text, inFull: written(value > 366 ? FULL_DATE : '[h]:mm:ss') } : { text };
}

export function cellValue(cell: CellObject, formats: Formats, date1904?: boolean): CellValue {
  if (cell.t === 'z') return { text: '' };
  if (cell.t === 'e') return { text: cell.w ?? '#N/A' };
  if (cell.t === 'b') return { text: cell.v ? 'TRUE' : 'FALSE' };
  if (cell.t !== 'n') return { text: String(cell.v ?? '') };
  const value = cell.v;
  if (typeof value !== 'number' || !Number.isFinite(value)) return { text: '#NUM!' };
  const [format, shown] = [String(cell.z ?? 'General'), cell.w?.trim() ?? ''];
  if (format === 'General' && cell.z) return { text: held(value) };
  if (formats.is_date(format)) return dateValue(value, format, shown, formats, date1904);
  if (isIdentifier(value, format, shown)) return { text: shown };
  const text = held(value);
  return shown && Number(shown) !== Number(text) ? { text, shown } : { text };
}
