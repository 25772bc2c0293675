import { compareVersion } from '../submitter.ts';
import type { Submitter } from '../world.ts';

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

/** Whether HTCondor makes the missing folders of a result's relative path when the job ends. */
export const makesResultFolders = (submitter: Submitter): boolean =>
  hasFeature(submitter, 'makesResultFolders') && !/^[f0]/i.test(submitter.config.ALLOW_TRANSFER_REMAP_TO_MKDIR ?? '');
