import fc from 'fast-check';
import { writeFailureRules } from '../../core/forms/failure/failure.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { expandSubmit } from '../../core/submit/jobs/expand.ts';
import { makeJobAd } from '../../core/submit/job-ad/job-ad.ts';
import { applyEdits } from '../../core/text.ts';
import { worldOf } from './world.ts';

export const withRules = (text, rules) => applyEdits(text, writeFailureRules(parseDocument(text), rules));

export const retry = (times, pauseSeconds = 0, afterwards = 'give-up') => ({
  action: 'retry',
  times,
  pauseSeconds,
  afterwards,
});

/** The ad of the file's first job. */
export function firstAd(text) {
  const world = { ...worldOf('linux'), fileChecks: false };
  return makeJobAd(expandSubmit(parseDocument(text), world).job(0), world).ad;
}

const response = fc.oneof(
  fc.constantFrom({ action: 'hold' }, { action: 'give-up' }),
  fc
    .tuple(fc.constantFrom(1, 2, 5, 1000), fc.constantFrom(0, 0, 1, 120), fc.constantFrom('give-up', 'hold'))
    .map((parts) => retry(...parts)),
);
const maybe = (arbitrary) => fc.array(arbitrary, { maxLength: 1 });
export const sampleCodes = [-1073741515, -1, 1, 2, 3, 129, 255];
export const anyRules = fc
  .record({
    responses: fc.uniqueArray(fc.oneof(response, fc.constant({ action: 'succeed' })), {
      maxLength: 4,
      selector: JSON.stringify,
    }),
    owners: fc.array(fc.nat(5), { minLength: sampleCodes.length, maxLength: sampleCodes.length }),
    crash: maybe(response),
    failure: response,
    time: maybe(fc.record({ seconds: fc.integer({ min: 60, max: 1e6 }), action: fc.constantFrom('hold', 'remove') })),
    memory: maybe(fc.record({ doublings: fc.integer({ min: 1, max: 6 }) })),
    eviction: fc.constantFrom('restart', 'resume'),
  })
  .map(({ responses, owners, crash, failure, time, memory, eviction }) => [
    ...responses
      .map((each, index) => ({ when: 'exit', codes: sampleCodes.filter((_, at) => owners[at] === index), ...each }))
      .filter((rule) => rule.codes.length > 0)
      .sort((a, b) => a.codes[0] - b.codes[0]),
    ...crash.map((each) => ({ when: 'crash', ...each })),
    { when: 'failure', ...failure },
    ...time.map((each) => ({ when: 'time', ...each })),
    ...memory.map((each) => ({ when: 'memory', ...each })),
    { when: 'eviction', action: eviction },
  ]);
