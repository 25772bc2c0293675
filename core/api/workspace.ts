import * as v from 'valibot';
import type { Facts, Need } from '../submit/world.ts';
import type { Payloads } from './payloads.ts';

const encodingSchema = v.picklist(['utf-8', 'utf-8-bom', 'utf-16le', 'utf-16be']);
export type Encoding = v.InferOutput<typeof encodingSchema>;

export interface TextFile {
  path: string;
  text: string;
  /** Kept so that saving changes no byte that the user didn't. */
  encoding: Encoding;
}

/** A saved `condor_status` reply of the user's, and its copy at `perch://app/pools/<file>`. */
export interface PoolFile {
  path: string;
  file: string;
  /** Milliseconds since 1970. */
  savedAt: number;
}

/** One sheet of a workbook, as text. */
export interface Sheet {
  /** All the sheets that Excel shows. */
  names: string[];
  name: string;
  cells: string[][];
  notes: string[];
}

/** The user's own files, and what the window remembers. */
export interface WorkspaceCalls {
  readTextFile(path: string): Promise<TextFile>;
  writeTextFile(file: TextFile): Promise<void>;
  readWorkbook(request: { path: string; sheet?: string }): Promise<Sheet>;
  /** Holds a long table's rows until its job is saved, and gives their path. */
  keepItems(text: string): Promise<string>;
  /** Copies an item file beside a submit file, overwriting nothing, and gives its name there. */
  placeItems(request: { items: string; submitFile: string }): Promise<string>;
  copyPoolFile(path: string): Promise<PoolFile>;
  discardPoolCopies(request: { except?: string }): Promise<void>;
  findFacts(needs: Need[]): Promise<Facts>;
  /** Settings and the draft, as JSON text by name. */
  recall(): Promise<Record<string, string>>;
  remember(entry: { name: string; json: string }): Promise<void>;
}

export const workspacePayloads: Payloads<WorkspaceCalls> = {
  readTextFile: v.string(),
  writeTextFile: v.object({ path: v.string(), text: v.string(), encoding: encodingSchema }),
  readWorkbook: v.object({ path: v.string(), sheet: v.optional(v.string()) }),
  keepItems: v.string(),
  placeItems: v.object({ items: v.string(), submitFile: v.string() }),
  copyPoolFile: v.string(),
  discardPoolCopies: v.object({ except: v.optional(v.string()) }),
  findFacts: v.array(
    v.object({ kind: v.picklist(['text', 'head', 'stat', 'listing', 'names', 'env']), name: v.string() }),
  ),
  recall: v.undefined(),
  remember: v.object({ name: v.string(), json: v.string() }),
};
