import type { Diagnostic, FileFix, Fix } from '../diagnostic.ts';
import type { Matcher } from '../pool/match/matcher.ts';
import type { QueuedJob } from '../pool/site/queued-job.ts';
import type { WhyNot } from '../pool/why-not/explain.ts';
import type { About, RuleId, Severity } from '../rules.ts';
import type { Decks } from '../submit/decks/decks.ts';
import type { Statement, SubmitDocument } from '../submit/document.ts';
import type { JobAd } from '../submit/job-ad/job-ad.ts';
import type { JobFiles } from '../submit/job-ad/job-files.ts';
import type { ExpandedJob, Expansion } from '../submit/jobs/expand.ts';
import type { Lookup, World } from '../submit/world.ts';
import type { Range } from '../text.ts';

export interface CheckedJob {
  job: ExpandedJob;
  jobAd: JobAd;
  files: JobFiles;
}

/** What a rule looks at. */
export interface Subject {
  doc: SubmitDocument;
  world: World;
  expansion: Expansion;
  /** The first jobs, worked out whole. Any other is a call to `expansion.job` away. */
  jobs: readonly CheckedJob[];
  /** Absent where the file makes no job. */
  first: CheckedJob | undefined;
  /** The first job after the site's transforms. */
  queued: QueuedJob | undefined;
  /** That job against the pool, where there is one. */
  matcher: Matcher | undefined;
  /** Where it fits and why not elsewhere. Absent too for a job that runs on no machine of the pool. */
  whyNot: WhyNot | undefined;
  /** What Perch fills and makes. `world` has it for the first jobs. */
  decks: Decks;
  /** The user's disk. Leave it alone unless `world.fileChecks`. */
  disk: Lookup;
}

interface Remark {
  /** Stretches of the file whose other diagnostics all follow from this one, which takes their place. */
  covers?: Range[];
  message: string;
  fixes?: Fix[];
  fileFix?: FileFix;
  /** Where it is not the rule's usual one. */
  severity?: Severity;
}

export interface Finding extends Remark {
  at: Statement;
  /** The part to underline, where that is not the whole statement. */
  range?: Range;
}

/** One that is about a stretch of text, and no submit command. */
export interface TextFinding extends Remark {
  at?: undefined;
  range: Range;
}

export interface Rule<Of = Subject, Found = Finding> extends About {
  id: RuleId;
  /** Rules whose diagnostic on the same line this one explains better. It takes their place, and stays an error if they were. */
  replaces?: readonly RuleId[];
  /** `earlier` is what the rules before this one have found. */
  check(subject: Of, earlier: readonly Diagnostic[]): Iterable<Found>;
}

/** The sample pool is made up, so it proves nothing. */
export function realPool({ matcher }: Subject): Matcher | undefined {
  return matcher?.snapshot.slots.length && !matcher.snapshot.isSample ? matcher : undefined;
}
