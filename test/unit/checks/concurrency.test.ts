import { expect, test } from 'vitest';
import { checkedLimits, definedLimits } from '../../../core/pool/match/concurrency.ts';
import { limitsFrom } from '../../../electron/engine/condor/submitter.ts';
import { testRule } from '../../support/checks.ts';

const under = (concurrencyLimits) => ({ submitter: { concurrencyLimits } });

testRule('concurrency-limit', {
  ...under({ abaqus_limit: 5, concurrency_limit_default_small: 2 }),
  valid: [
    'concurrency_limits = Abaqus:5, small.any',
    { text: 'concurrency_limits = solver', ...under(undefined) },
    { text: 'concurrency_limits = solver', ...under({ concurrency_limit_default: 1 }) },
  ],
  invalid: [
    { text: 'concurrency_limits = solver:2', says: 'no limit called solver', fixed: 'concurrency_limits = abaqus:2' },
    { text: 'concurrency_limits = solver', says: /no shared limits.*SOLVER_LIMIT/, ...under({}) },
    { text: 'concurrency_limits = abaqus:6', says: 'only 5, so none will start' },
  ],
});

test('HTCondor’s own settings are no limits, and a negotiator that is silent has said nothing', () => {
  const setting = (line, place) => `${line}\r\n # at: ${place}\r\n`;
  const stock =
    setting('ARC_GAHP_COMMAND_LIMIT = 1000', '<Default>') + setting('CONCURRENCY_LIMIT_DEFAULT = 2308032', '<Default>');
  const own = setting('NEGOTIATOR.Abaqus_LIMIT = 2*3', 'C:\\Condor\\condor_config, line 4');
  expect([limitsFrom(''), limitsFrom(stock)]).toEqual([undefined, {}]);
  expect(definedLimits(limitsFrom(stock + own))).toEqual([{ name: 'abaqus', most: 6 }]);
});

test.each(['4', 'solver 4', 'solver:', 'solver:0', 'solver:1,5', '"solver"'])(
  'the typed limit %j is refused',
  (typed) => {
    expect(() => checkedLimits(typed)).toThrow(/solver:4/);
  },
);
