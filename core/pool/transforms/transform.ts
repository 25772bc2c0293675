import type { ClassAd } from '../../classad/classad.ts';
import type { Submitter } from '../../submit/world.ts';
import type { Range } from '../../text.ts';
import type { Setting, Settings } from '../settings.ts';

export type EditVerb = 'SET' | 'DEFAULT' | 'EVALSET' | 'EVALMACRO' | 'COPY' | 'RENAME' | 'DELETE';
export type Verb = EditVerb | 'REQUIREMENTS' | 'NAME' | 'UNIVERSE' | 'TRANSFORM';

/** One line of a transform, unexpanded. Ranges are in the configuration text. */
export interface TransformStatement {
  /** `macro` is `name = value`, and `unknown` a line that the scheduler can't read. */
  verb: Verb | 'macro' | 'if' | 'elif' | 'else' | 'endif' | 'warning' | 'unknown';
  /** The attribute, /pattern/ or macro that it works on, if any. */
  target: string;
  /** The rest of the line: an expression, a condition or a new name. */
  value: string;
  /** The whole line. */
  text: string;
  range: Range;
  valueRange: Range;
}

export interface Transform {
  /** As JOB_TRANSFORM_NAMES spells it. */
  name: string;
  /** Absent when the list names a rule that is not defined. */
  setting?: Setting;
  /** Where it was read, and where its macros come from. */
  settings: Settings;
  syntax: 'native' | 'old';
  /** For the old syntax, what the scheduler converts it to, with the ranges of the whole value. */
  statements: TransformStatement[];
  /** The REQUIREMENTS in force. Without one, the rule is for every job. */
  requirements?: TransformStatement;
  /** Set when the scheduler drops the rule as it loads it. `reason` is a sentence. */
  ignored?: { cause: 'missing' | 'empty' | 'old-syntax' | 'requirements-macro' | 'malformed'; reason: string };
}

/** Expression texts. An absent `before` is a new attribute; DELETE gives `after: 'undefined'`, as in the queue. */
export interface AttributeChange {
  name: string;
  before?: string;
  after: string;
}

export interface TransformStep {
  name: string;
  /** `skipped`: not for this job. `ignored`: never loaded. `failed`: it makes the scheduler refuse the job. */
  outcome: 'applied' | 'skipped' | 'ignored' | 'failed';
  /** A sentence that says why. */
  reason: string;
  changes: AttributeChange[];
  /** Sentences on lines that did not do what they seem to. */
  notes?: string[];
}

export interface TransformOptions {
  /** The HTCondor version to follow; by default, the one that the settings were read for. */
  version?: string;
  /** Seconds since 1970. */
  now?: number;
  /** The access point, for `$(IsWindows)` and for macros that the settings lack. */
  submitter?: Pick<Submitter, 'opSys' | 'config'>;
  /**
   * For late materialization: the cluster's first job, untransformed, which the rules see before any job exists.
   * A job that asks for late materialization stands for its own cluster by default.
   */
  factory?: ClassAd;
  /** With `factory`: the attributes that differ between jobs, which each job sets afresh. See `varyingAttributes`. */
  varying?: readonly string[];
}

export interface Transformed {
  /** A new ad; the one given is left alone. */
  ad: ClassAd;
  steps: TransformStep[];
  /** The names of the rules that applied, to the job or to the cluster that it inherits from. */
  applied: string[];
  /** From the ad given to `ad`. */
  changes: AttributeChange[];
  /** Under late materialization, what the rules did to the cluster, which every job inherits. */
  clusterSteps?: TransformStep[];
  /** Why the scheduler would refuse the job, when a rule fails. */
  failure?: string;
}
