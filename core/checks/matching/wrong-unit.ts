import type { Comparison } from '../../classad/comparison.ts';
import { productOf } from '../../classad/shape.ts';
import { sizeInWords } from '../../words.ts';
import type { Rule } from '../rule.ts';
import { eachExpression } from './written.ts';

const [KB, MB, GB] = [1024, 1024 ** 2, 1024 ** 3];

export function bytesInUnitOf(attribute: string): number | undefined {
  if (/disk|^(imagesize|residentsetsize)|virtualmemory$/i.test(attribute)) return KB;
  return /memory/i.test(attribute) ? MB : undefined;
}

/** The amount that was probably meant, where the one written is too small or too large for any computer. */
export function meantAmount({ attribute, other }: Comparison): number | undefined {
  const amount = productOf(other);
  if (!amount) return undefined;
  if (/^(memoryusage|requestmemory)$/.test(attribute.name) && amount >= 5e7) return Math.round(amount / MB);
  if (attribute.name === 'residentsetsize' && amount >= 2e9) return Math.round(amount / KB);
  if (!/^((total|totalslot|detected)?(memory|disk)|(cuda|gpus_)?globalmemorymb)$/.test(attribute.name))
    return undefined;
  const unit = bytesInUnitOf(attribute.name)!;
  if (amount >= 2 && amount <= (unit === MB ? 128 : 1000)) return Math.round((amount * GB) / unit);
  return unit === MB && amount >= 5e8 ? Math.round(amount / MB) : undefined;
}

export const wrongUnit: Rule = {
  id: 'condition-unit',
  severity: 'warning',
  step: 'machines',
  description: 'An amount in the wrong unit: `TotalMemory >= 16`, `MemoryUsage > 4294967296`',
  fix: '`16384`; `4096`',
  check: eachExpression(function* (written) {
    for (const comparison of written.comparisons) {
      const meant = meantAmount(comparison);
      if (meant === undefined) continue;
      const { attribute, other } = comparison;
      const amount = productOf(other)!;
      const unit = bytesInUnitOf(attribute.name)!;
      const message = `${attribute.written} counts in ${unit === MB ? 'MB' : 'KB'}, so this means ${sizeInWords(amount * unit)}. Did you mean ${sizeInWords(meant * unit)}?`;
      // Old files do ask for 32 or 64 MB.
      const severity = amount >= 32 && amount <= 1000 ? 'info' : 'warning';
      yield written.finding(other, message, { severity, fixes: written.replace(other, String(meant)) });
    }
  }),
};
