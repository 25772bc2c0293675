import * as v from 'valibot';
import type { Payloads } from './payloads.ts';

/** One sheet of a workbook, as text. */
export interface Sheet {
  /** All the sheets that Excel shows. */
  names: string[];
  name: string;
  cells: string[][];
  notes: string[];
}

export interface WorkbookCalls {
  readWorkbook(request: { path: string; sheet?: string }): Promise<Sheet>;
}

export const workbookPayloads: Payloads<WorkbookCalls> = {
  readWorkbook: v.object({ path: v.string(), sheet: v.optional(v.string()) }),
};
