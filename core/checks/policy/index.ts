import type { Rule } from '../rule.ts';
import { endlessRetries } from './endless-retries.ts';
import { impossibleExit } from './exit-tests.ts';
import { failureUnseen, missesCrashes, removesHeldJobs, stopsGoodJobs } from './failures.ts';
import { memoryBeyondPool } from './memory-beyond-pool.ts';
import { labelWithoutHold, requeueOverruled, retriesNeverHappen, wrongJobStatus } from './never-fires.ts';
import { overruled, siteRulesStay } from './precedence.ts';
import {
  holdsCountedTwice,
  nothingToRelease,
  releaseRepeatsFailure,
  releasesSubmitHold,
  sameMemoryAgain,
} from './releases.ts';
import { timeLimitUnit, wrongClock } from './time-limits.ts';

export const policyRules: Rule[] = [
  endlessRetries,
  releaseRepeatsFailure,
  missesCrashes,
  failureUnseen,
  stopsGoodJobs,
  removesHeldJobs,
  retriesNeverHappen,
  requeueOverruled,
  nothingToRelease,
  wrongJobStatus,
  holdsCountedTwice,
  timeLimitUnit,
  wrongClock,
  impossibleExit,
  overruled,
  siteRulesStay,
  labelWithoutHold,
  releasesSubmitHold,
  sameMemoryAgain,
  memoryBeyondPool,
];
