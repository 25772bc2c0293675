import fc from 'fast-check';
import { writeRuns } from '../../core/forms/runs/write-runs.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { isFilled, refuseUnspellable } from '../../core/forms/sweep/table.ts';
import { applyEdits } from '../../core/text.ts';

const pieces = [...'a0, \t\'"$#\\()=;é%*', '007', '$(a)', '$(NIL)', '$ENV(HOME)', '$INT(1)', '$$', ', ', '温'];

function isSpellable(cell) {
  try {
    refuseUnspellable({ columns: ['a'], rows: [[cell]] });
    return true;
  } catch {
    return false;
  }
}

const awkwardCell = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 5 }).filter(isSpellable);
export const awkwardRow = (width) => fc.array(awkwardCell, { minLength: width, maxLength: width }).filter(isFilled);

export function withRuns(text, runs) {
  const home = { folder: '/runs/wing', platform: 'linux' };
  return applyEdits(text, writeRuns(parseDocument(text), { mode: 'table', count: '', ...runs }, home));
}
