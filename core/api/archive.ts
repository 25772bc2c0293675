import * as v from 'valibot';
import { takes, type Calls } from './call.ts';

/** What a study's zip file holds. */
export interface Contents {
  inputs: { files: number; bytes: number };
  /** Of the cases that have ended, and have not changed since. */
  results: { files: number; bytes: number; cases: number };
  cases: number;
  /** What the colleague will lack, in sentences. */
  notes: string[];
}

/** What became of the runs that came with an exported or moved study. */
export interface Adoption {
  /** The one that was made for exported runs, if any could be taken. */
  submission: number | null;
  note?: string;
}

export const archiveApi = {
  weighExport: takes(v.string()).gives<Contents>(),
  exportStudy: takes(v.object({ file: v.string(), path: v.string(), withResults: v.boolean() })).gives<Contents>(),
  /** Into a new folder within `folder`. It gives the submit file. */
  unpackStudy: takes(v.object({ path: v.string(), folder: v.string() })).gives<string>(),
  /** Gives a file with no history the runs that it had before it was moved, or that were exported with it, if any. */
  adoptRuns: takes(v.string()).gives<Adoption | undefined>(),
};
export type ArchiveCalls = Calls<typeof archiveApi>;

export const isZip = (path: string): boolean => /\.zip$/i.test(path);
