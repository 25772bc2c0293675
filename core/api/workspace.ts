import * as v from 'valibot';
import { codePageNames, type CodePage } from '../code-pages.ts';
import type { Cells } from '../forms/sweep/cells.ts';
import type { Facts, Need } from '../submit/world.ts';
import type { Payloads } from './payloads.ts';

export const encodingSchema = v.picklist(['utf-8', 'utf-8-bom', 'utf-16le', 'utf-16be', ...codePageNames]);
export type Encoding = v.InferOutput<typeof encodingSchema>;

const textFileSchema = v.object({
  path: v.string(),
  text: v.string(),
  /** Kept so that saving changes no byte that the user didn't. */
  encoding: encodingSchema,
});
export type TextFile = v.InferOutput<typeof textFileSchema>;

/** A saved `condor_status` reply of the user's, and its copy at `perch://app/pools/<file>`. */
export interface PoolFile {
  path: string;
  file: string;
  /** Milliseconds since 1970. */
  savedAt: number;
}

/** What the user needs to tell which code page a file is in. */
export interface AnsiFile {
  /** The first that has a letter outside ASCII, from 1. */
  line: number;
  /** That line in each code page. */
  readings: Record<CodePage, string>;
  /** The one that they chose last, or else this computer's. */
  likeliest: CodePage;
}

/** The user's own files, and what the window remembers. */
export interface WorkspaceCalls {
  /** Fails with `file-encoding` for an "ANSI" file whose code page has not been named. */
  readTextFile(path: string): Promise<TextFile>;
  describeAnsiFile(path: string): Promise<AnsiFile>;
  /** The code page is remembered for that file. */
  readTextFileAs(request: { path: string; codePage: CodePage }): Promise<TextFile>;
  writeTextFile(file: TextFile): Promise<void>;
  /** Holds a long table's rows until its job is saved, and gives their path. `inUse` names those to spare. */
  keepItems(request: { text: string; inUse: string[] }): Promise<string>;
  /** Copies an item file beside a submit file, overwriting nothing, and gives its name there. */
  placeItems(request: { items: string; submitFile: string }): Promise<string>;
  copyPoolFile(path: string): Promise<PoolFile>;
  discardPoolCopies(request: { except?: string }): Promise<void>;
  findFacts(needs: Need[]): Promise<Facts>;
  /** Settings and the drafts, as JSON text by name. */
  recall(): Promise<Record<string, string>>;
  remember(entry: { name: string; json: string }): Promise<void>;
}

export const workspacePayloads: Payloads<WorkspaceCalls> = {
  readTextFile: v.string(),
  describeAnsiFile: v.string(),
  readTextFileAs: v.object({ path: v.string(), codePage: v.picklist(codePageNames) }),
  writeTextFile: textFileSchema,
  keepItems: v.object({ text: v.string(), inUse: v.array(v.string()) }),
  placeItems: v.object({ items: v.string(), submitFile: v.string() }),
  copyPoolFile: v.string(),
  discardPoolCopies: v.object({ except: v.optional(v.string()) }),
  findFacts: v.array(
    v.object({ kind: v.picklist(['text', 'head', 'stat', 'listing', 'names', 'env']), name: v.string() }),
  ),
  recall: v.undefined(),
  remember: v.object({ name: v.string(), json: v.string() }),
};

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
