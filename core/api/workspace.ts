import * as v from 'valibot';
import { codePageNames, encodings, type CodePage, type Encoding } from '../code-pages.ts';
import type { Cells } from '../forms/sweep/cells.ts';
import type { Facts, Need } from '../submit/world.ts';
import { gives, takes, type Calls } from './call.ts';
import { varyApi } from './vary.ts';

export const encodingSchema = v.picklist(encodings);
export type { Encoding };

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

/** One sheet of a workbook, as text. */
export interface Sheet extends Cells {
  /** All the sheets that Excel shows. */
  names: string[];
  name: string;
  /** Why it has no rows. Another sheet may still do. */
  problem?: string;
}

/** The user's own files, and what the window remembers. */
export const workspaceApi = {
  ...varyApi,
  /** Fails with `file-encoding` for an "ANSI" file whose code page has not been named. */
  readTextFile: takes(v.string()).gives<TextFile>(),
  describeAnsiFile: takes(v.string()).gives<AnsiFile>(),
  /** The code page is remembered for that file. */
  readTextFileAs: takes(v.object({ path: v.string(), codePage: v.picklist(codePageNames) })).gives<TextFile>(),
  writeTextFile: takes(textFileSchema).gives(),
  /** Holds a long table's rows until its job is saved, and gives their path. `inUse` names those to spare. */
  keepItems: takes(v.object({ text: v.string(), inUse: v.array(v.string()) })).gives<string>(),
  /** Copies an item file beside a submit file, overwriting nothing, and gives its name there. */
  placeItems: takes(v.object({ items: v.string(), submitFile: v.string() })).gives<string>(),
  copyPoolFile: takes(v.string()).gives<PoolFile>(),
  discardPoolCopies: takes(v.object({ except: v.optional(v.string()) })).gives(),
  findFacts: takes<Need[]>(
    v.array(
      v.object({ kind: v.picklist(['text', 'head', 'deck', 'stat', 'listing', 'names', 'env']), name: v.string() }),
    ),
  ).gives<Facts>(),
  /** Settings and the drafts, as JSON text by name. */
  recall: gives<Record<string, string>>(),
  remember: takes(v.object({ name: v.string(), json: v.string() })).gives(),
  readWorkbook: takes(v.object({ path: v.string(), sheet: v.optional(v.string()) })).gives<Sheet>(),
};
export type WorkspaceCalls = Calls<typeof workspaceApi>;
