// How condor_submit reads a command’s value, and what its version and settings make of a job.
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { parseExpression } from '../../classad/parse.ts';
import { toNumber } from '../../classad/value.ts';
import type { ExpandedJob } from '../jobs/expand.ts';
import { compareVersion, type Submitter } from '../world.ts';

/** A command's expanded value, under its first name that is set. To condor_submit, an empty value is no value. */
export function jobValue(job: ExpandedJob, name: string, otherName?: string): string | undefined {
  return (job.value(name) ?? (otherName === undefined ? undefined : job.value(otherName))) || undefined;
}

export function splitList(text: string, separator: RegExp = /[,\s]/): string[] {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

export function unquoted(text: string): string {
  return /^".*"$/s.test(text.trim()) ? text.trim().slice(1, -1) : text.trim();
}

/** The number that an expression gives by itself, with true as 1. */
function constantOf(text: string): number | undefined {
  const parsed = parseExpression(text);
  const value = parsed.ok ? evaluate(parsed.expr) : undefined;
  return typeof value === 'boolean' ? Number(value) : toNumber(value);
}

/** `true` and `2 > 1` are booleans to condor_submit, and `yes` is not. */
export function readBoolean(text: string): boolean | undefined {
  const number = constantOf(text);
  return number === undefined ? undefined : number !== 0;
}

/** Digits, or arithmetic, of which any fraction is dropped. */
export function readInteger(text: string): bigint | undefined {
  if (/^[+-]?\d{1,18}$/.test(text)) return BigInt(text);
  const number = constantOf(text);
  return number === undefined || !Number.isFinite(number) ? undefined : BigInt(Math.trunc(number));
}

/** The digits that the text starts with, or else 0: how condor_submit reads a few of its oldest commands. */
export function leadingInteger(text: string): number {
  return Number(/^[+-]?\d{1,9}/.exec(text)?.[0] ?? 0);
}

/**
 * The version from which condor_submit behaves in each newer way. One marked 25.0 came at some time after 23.9.6, and
 * the release notes don't say when.
 */
const firstVersions = {
  makesResultFolders: '10.1',
  unquotedRemaps: '24.5',
  shell: '24.7',
  notifyOnStart: '24.11',
  newerPlainCommands: '24.3',
  memoryRetries: '24.12',
  quotedFileLists: '25.0',
  sendsAbsoluteProgramToContainer: '25.0',
  refusesCircularRequirements: '25.0',
  roundsInputSizeUp: '25.0',
  dropsMpiClause: '25.0',
  fixedDefaultRequests: '25.2',
} as const;

export type Feature = keyof typeof firstVersions;

export function hasFeature(submitter: Submitter, feature: Feature): boolean {
  return compareVersion(submitter, firstVersions[feature]) >= 0;
}

const stockSettings: Record<string, string> = {
  CONTAINER_SHARED_FS: '/cvmfs',
  DEFAULT_JOB_MAX_RETRIES: '2',
  JOB_DEFAULT_LEASE_DURATION: '2400',
  JOB_DEFAULT_REQUESTCPUS: '1',
  JOB_DEFAULT_REQUESTDISK: 'DiskUsage',
  JOB_DEFAULT_REQUESTMEMORY: 'ifthenelse(MemoryUsage =!= undefined,MemoryUsage,(ImageSize + 1023) / 1024)',
  NICE_USER_ACCOUNTING_GROUP_NAME: 'nice-user',
  SCHEDD_INTERVAL: '300',
  SIGN_S3_URLS: 'true',
  SUBMIT_ALLOW_GETENV: 'true',
  SUBMIT_GENERATE_CONDOR_C_REQUIREMENTS: 'true',
  SUBMIT_GENERATE_CUSTOM_RESOURCE_REQUIREMENTS: 'true',
};

const fixedDefaultRequests: Record<string, string> = {
  JOB_DEFAULT_REQUESTDISK: 'MAX({ 1024,(TransferInputSizeMB + 1) * 1.25 }) * 1024',
  JOB_DEFAULT_REQUESTMEMORY: '128',
};

/** The access point's setting, or else the stock one for its version. A site can empty one to turn it off. */
export function setting(submitter: Submitter, name: string): string | undefined {
  const newer = hasFeature(submitter, 'fixedDefaultRequests') ? fixedDefaultRequests[name] : undefined;
  return (submitter.config[name] ?? newer ?? stockSettings[name]) || undefined;
}

/** The JobUniverse of each kind of job that condor_submit still takes. */
export const universeNumbers = new Map([
  ['vanilla', 5],
  ['docker', 5],
  ['container', 5],
  ['scheduler', 7],
  ['mpi', 8],
  ['grid', 9],
  ['java', 10],
  ['parallel', 11],
  ['local', 12],
  ['vm', 13],
]);

/** In lower case, and by name even where the file gives a number. It may be one that HTCondor does not have. */
export function universeOf(job: ExpandedJob, submitter: Submitter): string {
  const written = jobValue(job, 'universe', 'JobUniverse') ?? setting(submitter, 'DEFAULT_UNIVERSE') ?? 'vanilla';
  const number = leadingInteger(written);
  return [...universeNumbers].find(([, known]) => known === number)?.[0] ?? written.toLowerCase();
}

/** Naming an image makes a container job of a vanilla or local one. */
export function containerKindOf(job: ExpandedJob, universe: string): 'docker' | 'container' | undefined {
  if (universe === 'docker' || universe === 'container') return universe;
  if (universe !== 'vanilla' && universe !== 'local') return undefined;
  const image = jobValue(job, 'container_image', 'ContainerImage') ?? jobValue(job, 'docker_image', 'DockerImage');
  return image === undefined ? undefined : 'container';
}

export function gridTypeOf(job: ExpandedJob): string {
  return (jobValue(job, 'grid_resource', 'GridResource') ?? '').split(' ')[0]!.toLowerCase();
}

/** In a virtual machine or a cloud, `executable` is only the job's label. */
export function runsNoProgram(job: ExpandedJob, universe: string): boolean {
  return universe === 'vm' || (universe === 'grid' && ['ec2', 'gce', 'azure'].includes(gridTypeOf(job)));
}

/** Whether HTCondor makes the missing folders of a result's relative path when the job ends. */
export const makesResultFolders = (submitter: Submitter): boolean =>
  hasFeature(submitter, 'makesResultFolders') && !/^[f0]/i.test(submitter.config.ALLOW_TRANSFER_REMAP_TO_MKDIR ?? '');
