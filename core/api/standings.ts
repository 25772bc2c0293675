import * as v from 'valibot';
import type { Due } from '../study/provenance/due.ts';
import { takes } from './call.ts';

export const standingApi = {
  /** What `runCases` would run. `text` is the builder's. Undefined for a file that has never run. */
  dueCases: takes(v.object({ file: v.string(), text: v.optional(v.string()) })).gives<Due | undefined>(),
};

export interface StandingEvents {
  /** A submit file whose cases, or what has changed since their runs, were found to be other than before. */
  studyEdited: string;
}
