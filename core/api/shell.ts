import * as v from 'valibot';
import type { Platform } from '../submit/world.ts';
import { gives, takes, type Calls } from './call.ts';
import { viewedTable, type TableExport } from './table.ts';

export interface Computer {
  version: string;
  platform: Platform;
  arch: string;
  user: string;
  documents: string;
  /** The system's accent as #rrggbb, where it has one. */
  accent?: string;
  /** The files that Perch was started on. */
  files: string[];
}

const chooseSchema = v.object({
  title: v.string(),
  kind: v.picklist(['file', 'files', 'folder', 'folders']),
  start: v.optional(v.string()),
  filters: v.optional(v.array(v.object({ name: v.string(), extensions: v.array(v.string()) }))),
});

/** What only the desktop can do. */
export const shellApi = {
  describeComputer: gives<Computer>(),
  /** Empty when cancelled. */
  choosePaths: takes(chooseSchema).gives<string[]>(),
  chooseSavePath: takes(v.omit(chooseSchema, ['kind'])).gives<string | undefined>(),
  /** Shows a folder, or a file in its folder. It never opens a file, which could run it. */
  reveal: takes(v.string()).gives(),
  copyText: takes(v.string()).gives(),
  /** Asks where to, offering `name` in `folder`. Undefined when cancelled. */
  savePicture: takes(v.object({ folder: v.string(), name: v.string(), png: v.instance(Uint8Array) })).gives<
    string | undefined
  >(),
  /** Fills File > Open recent. */
  listRecentFiles: takes(v.array(v.string())).gives(),
};
export type ShellCalls = Calls<typeof shellApi>;

export interface ShellEvents {
  command: string;
  openFiles: string[];
  showSubmission: number;
}

export const helpApi = {
  /** The versions in use and the end of the log, as text for whoever helps. */
  diagnostics: gives<string>(),
  showLog: gives(),
  logPageError: takes(v.string()).gives(),
  /** Opens the site file's link. The page cannot name an address of its own. */
  openSiteHelp: gives(),
  /** Opens the link that HTCondor gave for this submission's token. */
  openTokenLink: takes(v.number()).gives(),
  /** Writes a study's table as a workbook, and opens that. The page cannot name the file to open. */
  openTable: takes(viewedTable).gives<TableExport>(),
};
export type HelpCalls = Calls<typeof helpApi>;
