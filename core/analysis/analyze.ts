import { misspeltColumn, nothingToFill, unfilledFile, unusedColumn } from '../checks/decks/columns.ts';
import { incompleteRow } from '../checks/decks/rows.ts';
import { identicalCases } from '../checks/files/identical-cases.ts';
import { fileRules } from '../checks/files/index.ts';
import { MOST_JOBS } from '../checks/job/places.ts';
import { systemsOf } from '../checks/job/systems.ts';
import { keptDeckRules } from '../checks/decks/kept.ts';
import { matchingRules } from '../checks/matching/index.ts';
import { policyRules } from '../checks/policy/index.ts';
import { runChecks } from '../checks/run.ts';
import { failedTransformRule, submitRequirementRule, unreadRulesRule } from '../checks/site-refusals.ts';
import { textRules } from '../checks/text/index.ts';
import { windowsRules } from '../checks/windows/index.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { System } from '../forms/program/launcher.ts';
import { isSeparatorMacro } from '../forms/sweep/items.ts';
import { planDiagnostics } from '../study/plan/make-plan.ts';
import { Matcher, type MatchedJob } from '../pool/match/matcher.ts';
import type { Snapshot } from '../pool/match/snapshot.ts';
import { judge, type Verdict } from '../pool/match/verdict.ts';
import { queuedJob } from '../pool/site/queued-job.ts';
import type { WhyNot } from '../pool/why-not/explain.ts';
import { commandKey } from '../submit/commands.ts';
import { Decks } from '../submit/decks/decks.ts';
import { parseDocument } from '../submit/document.ts';
import { jobAt, makeJobAds, type JobAd } from '../submit/job-ad/job-ad.ts';
import { jobFiles } from '../submit/job-ad/job-files.ts';
import { expandSubmit, type ExpandedJob, type Expansion } from '../submit/jobs/expand.ts';
import { ownRow } from '../submit/twins.ts';
import { Lookup, type Need, type World } from '../submit/world.ts';
import { fixedRequirementsRule, jobLimitRule } from './job-limit.ts';
import { explainFile } from './offers.ts';
import { valueRules } from './value-checks.ts';

/** The checks of a submit file in the order they run, by their section in docs/checks.md. */
export const jobRules = {
  text: textRules,
  matching: matchingRules,
  // The first asks for files to be read. Asked any later, a long sweep would be gone through twice.
  files: [unfilledFile, ...fileRules, ...keptDeckRules],
  decks: [incompleteRow, misspeltColumn, nothingToFill, unusedColumn, identicalCases],
  windows: windowsRules,
  policy: policyRules,
  sweeps: [jobLimitRule, fixedRequirementsRule],
  values: valueRules,
  site: [submitRequirementRule, failedTransformRule, unreadRulesRule],
};

export interface JobValues {
  arguments: string[];
  requestMemoryMb: number | null;
  /** With what condor_submit appends. */
  requirements: string;
  clauses: JobAd['clauses'];
  /** Every command and macro of the file by its key, expanded. */
  values: Record<string, string>;
  /** The values that the queue statement gives this job. */
  row: Record<string, string>;
}

/** All that Perch makes of a submit file. The window, `perch check` and submitting share it. */
export interface Analysis {
  /** Null where it can't be known. */
  jobs: number | null;
  diagnostics: Diagnostic[];
  firstJob?: JobValues;
  /** On which the first job may run. */
  systems?: System[];
  /** The site's transforms that apply to the first job. The verdict is on the job that they leave. */
  transforms?: string[];
  verdict?: Verdict;
  whyNot?: WhyNot;
  runsCommands: Expansion['runsCommands'];
  needs: Need[];
}

/** How many jobs, from the first, get a whole job ad. */
const JOBS_CHECKED = 200;

function valuesOf(job: ExpandedJob, { ad, arguments: args, requestMemoryMb, clauses }: JobAd): JobValues {
  const row = ownRow(job.row);
  const names = job.names().filter((name) => name in row || !(name in job.row || isSeparatorMacro(name)));
  const values = Object.fromEntries(names.map((name) => [commandKey(name), job.value(name) ?? '']));
  const requirements = ad.text('Requirements') ?? '';
  return { arguments: args, requestMemoryMb, requirements, clauses, values, row };
}

/** A fault that many jobs share is reported for the first of them. */
function oncePerLine(perJob: Diagnostic[][]): Diagnostic[] {
  const place = ({ rule, line }: Diagnostic): string => `${rule} ${line}`;
  const seen = new Set<string>();
  return perJob.flatMap((diagnostics) => {
    const fresh = diagnostics.filter((diagnostic) => !seen.has(place(diagnostic)));
    for (const diagnostic of fresh) seen.add(place(diagnostic));
    return fresh;
  });
}

/** `onMatched` is given what can't be cloned into an Analysis, for further questions about the pool. */
export function analyze(
  text: string,
  onDisk: World,
  snapshot?: Snapshot,
  onMatched?: (job: MatchedJob) => void,
): Analysis {
  const doc = parseDocument(text);
  const decks = new Decks(doc, onDisk);
  const { world } = decks;
  const expansion = expandSubmit(doc, world);
  const jobs = Array.from({ length: Math.min(expansion.known, JOBS_CHECKED) }, (_, index) => expansion.job(index));
  for (const job of jobs) decks.foresee(job);
  if (decks.templates.length || (world.fileChecks && jobs.some((job) => decks.makesFolder(job)))) {
    const count = decks.awaitsTemplate ? 0 : Math.min(expansion.known, MOST_JOBS);
    for (let index = jobs.length; index < count; index++) decks.of(expansion.job(index), false);
  }
  const ads = makeJobAds(jobs, world);
  const firstJob = jobs[0] && valuesOf(jobs[0], ads[0]!);
  const parts = [expansion, decks, ...ads, planDiagnostics(text, onDisk, JOBS_CHECKED)];
  const jobAd = jobs[0] && queuedJob(jobs[0], ads[0]!, world);
  const matcher =
    snapshot && jobAd && new Matcher(snapshot, jobAd.ad, { now: world.now, version: world.submitter.version });
  if (matcher) onMatched?.({ matcher, jobAd });
  const checked = jobs.map((job, index) => ({ job, jobAd: ads[index]!, files: jobFiles(job, world) }));
  const disk = new Lookup(world);
  const whyNot = matcher && explainFile({ doc, matcher, jobAd }, expansion, world);
  const subject = {
    doc,
    world,
    expansion,
    jobs: checked,
    first: checked[0],
    queued: jobAd,
    matcher,
    whyNot,
    decks,
    disk,
  };
  const fromReading = oncePerLine(parts.map((part) => part.diagnostics));
  const diagnostics = runChecks(Object.values(jobRules).flat(), subject, fromReading);
  return {
    jobs: expansion.count,
    diagnostics: diagnostics.sort((a, b) => a.line - b.line),
    firstJob,
    systems: systemsOf(subject).allowed,
    transforms: jobAd?.transformed?.applied,
    verdict: matcher && judge(matcher),
    whyNot,
    runsCommands: expansion.runsCommands,
    needs: [...parts, disk].flatMap((part) => part.needs),
  };
}

export function jobValues(text: string, world: World, index: number): JobValues | undefined {
  const found = jobAt(parseDocument(text), world, index);
  return found && valuesOf(found.job, found.jobAd);
}
