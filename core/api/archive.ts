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

/** What became of the runs that came with an exported study. */
export interface Adoption {
  /** Null where none could be taken. */
  submission: number | null;
  note?: string;
}

export const archiveApi = {
  weighExport: takes(v.string()).gives<Contents>(),
  exportStudy: takes(v.object({ file: v.string(), path: v.string(), withResults: v.boolean() })).gives<Contents>(),
  /** Into a new folder within `folder`. It gives the submit file. */
  unpackStudy: takes(v.object({ path: v.string(), folder: v.string() })).gives<string>(),
  /** Puts the runs that were exported with a submit file into the history. Undefined where none wait for that. */
  adoptRuns: takes(v.string()).gives<Adoption | undefined>(),
};
export type ArchiveCalls = Calls<typeof archiveApi>;

export const isZip = (path: string): boolean => /\.zip$/i.test(path);
