import * as v from 'valibot';
import type { Payloads } from './payloads.ts';

/** The first jobs of a submission as they were sent, before any of the site's rules changed them. */
export interface SentJobs {
  submission: number;
  fileName: string;
  /** Milliseconds since 1970. */
  createdAt: number;
  /** A submit file that needs no other file to be read. */
  text: string;
  labels: string[];
}

export interface SentJobCalls {
  /** Of the newest submissions. */
  sentJobs(limits: { submissions: number; jobsEach: number }): Promise<SentJobs[]>;
}

const limit = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(200));

export const sentJobPayloads: Payloads<SentJobCalls> = {
  sentJobs: v.object({ submissions: limit, jobsEach: limit }),
};
