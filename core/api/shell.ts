import * as v from 'valibot';
import type { Submission } from '../study/submission.ts';
import type { Platform } from '../submit/world.ts';
import type { Payloads } from './payloads.ts';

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
const saveSchema = v.omit(chooseSchema, ['kind']);

/** What only the desktop can do. */
export interface ShellCalls {
  describeComputer(): Promise<Computer>;
  /** Empty when cancelled. */
  choosePaths(request: v.InferOutput<typeof chooseSchema>): Promise<string[]>;
  chooseSavePath(request: v.InferOutput<typeof saveSchema>): Promise<string | undefined>;
  /** Shows a folder, or a file in its folder. It never opens a file, which could run it. */
  reveal(path: string): Promise<void>;
  copyText(text: string): Promise<void>;
  /** Fills File > Open recent. */
  listRecentFiles(paths: string[]): Promise<void>;
}

export interface ShellEvents {
  command: string;
  openFiles: string[];
  showSubmission: Submission;
}

export const shellPayloads: Payloads<ShellCalls> = {
  describeComputer: v.undefined(),
  choosePaths: chooseSchema,
  chooseSavePath: saveSchema,
  reveal: v.string(),
  copyText: v.string(),
  listRecentFiles: v.array(v.string()),
};

export interface HelpCalls {
  /** The versions in use and the end of the log, as text for whoever helps. */
  diagnostics(): Promise<string>;
  showLog(): Promise<void>;
  logPageError(text: string): Promise<void>;
  /** Opens the site file's link. The page cannot name an address of its own. */
  openSiteHelp(): Promise<void>;
}

export const helpPayloads: Payloads<HelpCalls> = {
  diagnostics: v.undefined(),
  showLog: v.undefined(),
  logPageError: v.string(),
  openSiteHelp: v.undefined(),
};
