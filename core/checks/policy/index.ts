import type { Rule } from '../rule.ts';
import { failureUnseen, impossibleExit, missesCrashes, removesHeldJobs, stopsGoodJobs } from './failures.ts';
import {
  labelWithoutHold,
  overruled,
  requeueOverruled,
  retriesNeverHappen,
  siteRulesStay,
  wrongJobStatus,
} from './never-fires.ts';
import {
  endlessRetries,
  holdsCountedTwice,
  nothingToRelease,
  releaseRepeatsFailure,
  releasesSubmitHold,
  sameMemoryAgain,
} from './releases.ts';
import { memoryBeyondPool, timeLimitUnit, wrongClock } from './time-limits.ts';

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
