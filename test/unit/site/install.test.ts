import { expect, test } from 'vitest';
import { checkRules } from '../../../core/admin/checks/run.ts';
import { clashesOf } from '../../../core/admin/install/clashes.ts';
import { installSteps, placesFor, snippetName, stampOf } from '../../../core/admin/install/install.ts';
import { readRouting } from '../../../core/admin/routing/read.ts';
import { readSettings } from '../../../core/pool/settings.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { applyEdits } from '../../../core/text.ts';
import { reordered, snippet } from '../../support/snippets.ts';

const rules = [
  ['RequestCpus < 4', 'a'],
  ['RequestMemory < 100', 'b'],
];
const first = snippet(rules, { stamp: '1' });
const listed = (...texts) => readSettings(texts.join('\n')).list('JOB_TRANSFORM_NAMES').join(' ');
const plainly = (text) => text.replace(/if ! defined[^]*?ROUTES_1 =/, 'JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES)');

test('a text that is read twice lists its rules once, in its latest order', () => {
  const own = 'JOB_TRANSFORM_NAMES = Own';
  expect(checkRules(first, '23.9.6')).toEqual([]);
  expect(listed(own, first, first)).toBe('Own Rule1 Rule2 ClearRouteTaken');
  expect(listed(own, first, reordered(first, { stamp: '2' }))).toBe('Own Rule2 Rule1 ClearRouteTaken');
});

test('a list that only adds becomes safe to read twice when the form changes it', () => {
  const text = reordered(plainly(first), { stamp: '1' });
  expect(text).toBe(reordered(first, { stamp: '1' }));
});

test('two texts in one file become one list, and a rule that is added by hand joins it', () => {
  const second = snippet(rules.slice(1), { stamp: '2', taken: listed(first).split(' ') });
  expect(readRouting(readSettings(first + second))).toMatchObject({ mode: 'all', flaws: [] });
  const merged = reordered(first + second, { stamp: '3' });
  expect(listed(merged, merged)).toBe('Rule2 Rule1 ClearRouteTaken Rule3 ClearRouteTaken2');
  const byHand = `${first}JOB_TRANSFORM_Mine = SET A 1\n`;
  const fixed = applyEdits(byHand, checkRules(byHand, '23.9.6')[0].fixes[0].edits);
  expect(listed(first, fixed)).toBe('Rule1 Rule2 ClearRouteTaken Mine');
});

test('each text has a file of its own on either system, and the steps name each daemon', () => {
  const places = placesFor(parseDocument('JOB_TRANSFORM_NAMES = A\nSTARTD.RANK = 1\n'));
  const name = snippetName(stampOf(1738316700));
  expect(installSteps('windows', places, name).map(({ lines }) => lines)).toEqual([
    ['C:\\Condor\\config\\90-rules-20250131_094500.config'],
    ['condor_config_val -config', 'condor_reconfig'],
    ['condor_config_val -schedd JOB_TRANSFORM_NAMES', 'condor_config_val -startd -raw RANK'],
  ]);
  expect(installSteps('linux', places, name)[0].lines).toEqual([`/etc/condor/config.d/${name}`]);
});

/** The clashes of a text that is saved as mine.config, with a pool that has its rules from `file`. */
function clashes(text, siteRules, file = '/etc/earlier.config') {
  const ruleFiles = Object.fromEntries(
    readSettings(siteRules)
      .all()
      .map(({ name }) => [name.toUpperCase(), file]),
  );
  return clashesOf(text, 'mine.config', { siteRules, ruleFiles, version: '23.9.6' }).map(
    ({ isHarmful, message }) => `${isHarmful ? 'Harm' : 'Note'}: ${message}`,
  );
}

const OWN = 'C:\\Condor\\config\\Mine.config';
const other = 'JOB_TRANSFORM_NAMES = Old\nJOB_TRANSFORM_Old = SET A 1\n';

test.each([
  ['nothing', first, '', undefined, []],
  ['the same text again', first, first, OWN, []],
  ['the same plain list again', plainly(first), plainly(first), OWN, []],
  ['its earlier order', reordered(first, { stamp: '1' }), first, OWN, [/^Note: .*replaces the pool’s order of rules/]],
  ['other rules', first, other, undefined, [/^Note: The pool’s Old will run as well/]],
  ['another text in a file of that name', first, other, OWN, [/^Harm: .*has Old, which this text would drop/]],
  [
    'a rule of that name',
    first,
    other.replaceAll('Old', 'rule1'),
    undefined,
    [/^Harm: .*replace the pool’s rule1, set in \/etc\/earlier/],
  ],
  [
    'a copy that was pasted elsewhere',
    first,
    plainly(first),
    undefined,
    [/^Harm: .*Rule1, Rule2 and ClearRouteTaken twice/],
  ],
  [
    'the text that it was copied from',
    first.replaceAll('Rule1', 'New'),
    first,
    undefined,
    [/order of rules/, /turn off the pool’s Rule1. Both texts/],
  ],
  ['a list that is replaced', 'JOB_TRANSFORM_NAMES = B', other, undefined, [/^Harm: .*turn off the pool’s Old/]],
  [
    'a limit with no name',
    'SYSTEM_PERIODIC_HOLD = A',
    'SYSTEM_PERIODIC_HOLD = B',
    undefined,
    [/^Harm: .*SYSTEM_PERIODIC_HOLD,/],
  ],
])('what is said of a pool with %s', (_, text, pool, file, expected) => {
  expect(clashes(text, pool, file)).toEqual(expected.map((words) => expect.stringMatching(words)));
});

test('a list in a file that is read later is named before the rules are installed, and after', () => {
  const local = 'C:\\Condor\\condor_config.local';
  expect(clashes(first, other, local)[0]).toMatch(/^Note: .*condor_config.local is read after this text/);
  const ruleFiles = { JOB_TRANSFORM_NAMES: local, JOB_TRANSFORM_RULE1: OWN, JOB_TRANSFORM_RULE2: OWN };
  const [clash] = clashesOf(first, 'mine.config', { siteRules: first + other, ruleFiles, version: '23.9.6' });
  expect(clash).toEqual({ isHarmful: true, message: expect.stringMatching(/Rule1 and Rule2, but .* turns them off/) });
});

test('the pool’s own text, reordered, has one list, and a copy that is read later is one warning', () => {
  const fromPool = first.replace(/if ! defined[^]*?endif/, 'JOB_TRANSFORM_NAMES = $(ROUTES_1)');
  const text = reordered(fromPool, { stamp: '2' });
  expect([listed(text), text.includes('ROUTES_1')]).toEqual(['Rule2 Rule1 ClearRouteTaken', false]);
  expect(clashes(text, fromPool, '/etc/zz.config')).toEqual([expect.stringMatching(/^Harm: .*or its order stands/)]);
});
