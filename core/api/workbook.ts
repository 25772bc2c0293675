import * as v from 'valibot';
import type { Cells } from '../forms/sweep/cells.ts';
import type { Payloads } from './payloads.ts';

/** One sheet of a workbook, as text. */
export interface Sheet extends Cells {
  /** All the sheets that Excel shows. */
  names: string[];
  name: string;
  /** Why it has no rows. Another sheet may still do. */
  problem?: string;
}

export interface WorkbookCalls {
  readWorkbook(request: { path: string; sheet?: string }): Promise<Sheet>;
}

export const workbookPayloads: Payloads<WorkbookCalls> = {
  readWorkbook: v.object({ path: v.string(), sheet: v.optional(v.string()) }),
};
