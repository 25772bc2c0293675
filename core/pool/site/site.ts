// The rules that a scheduler holds a job to, read from its configuration.
import type { Expr } from '../../classad/ast.ts';
import { ClassAd, type Ad } from '../../classad/classad.ts';
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { tryParseExpression, type ParseOptions } from '../../classad/parse.ts';
import { printExpression } from '../../classad/print.ts';
import { toNumber } from '../../classad/value.ts';
import type { Submitter } from '../../submit/world.ts';
import { readSettings, type Settings } from '../settings.ts';
import { readTransforms } from '../transforms/read.ts';
import type { Transform } from '../transforms/transform.ts';

// The site's own hold, release and remove rules, which are tried on every job after the job's.

/** Undefined for a setting that is absent or no expression, which HTCondor passes over. */
function expressionIn(settings: Settings, name: string, syntax?: ParseOptions['syntax']): Expr | undefined {
  return tryParseExpression(settings.value(name) ?? '', { version: settings.version, syntax });
}

/** The entries of PREFIX_NAMES, each once. */
function namesOf(settings: Settings, prefix: string): string[] {
  const distinct = Map.groupBy(settings.list(`${prefix}_NAMES`), (name) => name.toUpperCase());
  distinct.delete('NAMES');
  return Array.from(distinct.values(), ([name]) => name!);
}

/**
 * In HTCondor's order: for each action the named rules as listed, then the unnamed one. A rule's `name` is its
 * setting's. SYSTEM_PERIODIC_VACATE is left out, since HTCondor reads it and never applies it.
 */
export function systemRules(settings: Settings): SiteRule[] {
  return (['hold', 'release', 'remove'] as const).flatMap((action) => {
    const base = `SYSTEM_PERIODIC_${action.toUpperCase()}`;
    return [...namesOf(settings, base).map((tag) => `${base}_${tag}`), base].flatMap((name) => {
      const when = expressionIn(settings, name);
      // In these two, unlike in the condition, a backslash escapes as in C.
      const [reason, subcode] = ['_REASON', '_SUBCODE'].map((end) => expressionIn(settings, name + end, 'new'));
      const isOff = /^(false|0)$/i.test(settings.value(name) ?? '');
      return when && !isOff ? [{ name, action, when, reason, subcode }] : [];
    });
  });
}

/** One of the site's periodic rules, such as SYSTEM_PERIODIC_HOLD. */
export interface SiteRule {
  name: string;
  action: 'hold' | 'release' | 'remove' | 'vacate';
  when: Expr;
  reason?: Expr;
  subcode?: Expr;
}

// The conditions on which the scheduler takes a job at all.

export interface SubmitRequirement {
  name: string;
  test: Expr;
  reason?: Expr;
  isWarning: boolean;
}

export interface RequirementResult {
  name: string;
  text: string;
  /** `unknown`: it rests on something that is settled only at submission. */
  outcome: 'met' | 'warns' | 'refuses' | 'unknown';
  /** The site's own words, where it has any. Empty for one that is met. */
  reason: string;
  /** The job's attributes that it read, in lower case. */
  reads: string[];
}

function submitRequirements(settings: Settings): SubmitRequirement[] {
  return namesOf(settings, 'SUBMIT_REQUIREMENT').flatMap((name) => {
    const [test, reason, warning] = ['', '_REASON', '_IS_WARNING'].map((end) =>
      expressionIn(settings, `SUBMIT_REQUIREMENT_${name}${end}`),
    );
    return test ? [{ name, test, reason, isWarning: Boolean(warning && toNumber(evaluate(warning))) }] : [];
  });
}

/** What the scheduler says of itself. A bare name is looked for there before the job is asked. */
const ofScheduler = /^(name|machine|myaddress|mycurrenttime|numusers|max(jobs|running)\w*|(total|recent)\w+)$/;
/** Perch gives a job other paths on the access point, and the scheduler fills in the rest. */
const settledLater =
  /^(iwd|cmd|in|out|err|userlog|transfer(input|output)\w*|clusterid|globaljobid|condor(version|platform)|(x509|authtoken)\w+)$/;

/** The test's own ad is the scheduler's, which also goes by SCHEDD, and its target is the job, or JOB. */
const aliases = new ClassAd({ JOB: 'TARGET', SCHEDD: 'MY' });

function judge(requirement: SubmitRequirement, job: Ad, options: { now: number; version: string }): RequirementResult {
  const { name, test, isWarning } = requirement;
  const text = printExpression(test);
  const reads = new Set<string>();
  const target: Ad = { names: () => job.names(), get: (attribute) => (reads.add(attribute), job.get(attribute)) };
  let doubt: string | undefined;
  const value = toNumber(evaluate(test, { ...options, my: aliases, target, onUnknown: (why) => (doubt = why) }));
  const result = { name, text, reads: [...reads] };
  if (result.reads.some((read) => ofScheduler.test(read)) || /\b(my|schedd)\./i.test(text.replace(/"[^"]*"/g, ''))) {
    doubt = 'it looks at the scheduler itself';
  } else if (result.reads.some((read) => settledLater.test(read))) {
    doubt = 'it looks at something that is settled as the job is sent';
  }
  const given = requirement.reason && evaluate(requirement.reason, { ...options, my: aliases, target: job });
  const words = typeof given === 'string' ? given.trim() : '';
  if (doubt) return { ...result, outcome: 'unknown', reason: `Perch can’t tell, because ${doubt}.` };
  if (value) return { ...result, outcome: 'met', reason: '' };
  if (value === undefined) {
    // The scheduler refuses these even for a mere warning, and leaves out the site's reason.
    const reason = `${text} is neither true nor false for this job, as when an attribute is missing. ${words}`.trim();
    return { ...result, outcome: 'refuses', reason };
  }
  return { ...result, outcome: isWarning ? 'warns' : 'refuses', reason: words || `It requires ${text}.` };
}

/** `job` is the ad after the transforms. The scheduler stops at the first refusal; these are all of them. */
export function judgeRequirements(
  requirements: readonly SubmitRequirement[],
  job: Ad,
  options: { now: number; version: string },
): RequirementResult[] {
  return requirements.map((requirement) => judge(requirement, job, options));
}

/** All the rules that a scheduler holds a job to. */
export interface Site {
  transforms: readonly Transform[];
  requirements: readonly SubmitRequirement[];
  limits: readonly SiteRule[];
  /** The first few lines of the text that could not be read or followed. */
  problems: string[];
}

const MOST_PROBLEMS = 3;

/** The rules change far less often than the job does. */
let latest: { text: string; version: string; site: Site } | undefined;

export function siteOf({ siteRules: text = '', version }: Pick<Submitter, 'siteRules' | 'version'>): Site {
  if (latest?.text === text && latest.version === version) return latest.site;
  const settings = readSettings(text, version);
  const site = {
    transforms: readTransforms(settings),
    requirements: submitRequirements(settings),
    limits: systemRules(settings),
    problems: settings.problems.slice(0, MOST_PROBLEMS).map(({ line, message }) => `Line ${line}: ${message}`),
  };
  latest = { text, version, site };
  return site;
}
