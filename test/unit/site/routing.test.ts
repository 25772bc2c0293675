import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ClassAd } from '../../../core/classad/classad.ts';
import { evaluate } from '../../../core/classad/evaluation/evaluate.ts';
import { tryParseExpression } from '../../../core/classad/parse.ts';
import { checkRules } from '../../../core/admin/checks/run.ts';
import { actionLine, actionOf } from '../../../core/admin/routing/actions.ts';
import { jobTestOf, jobTestText } from '../../../core/admin/routing/conditions.ts';
import { checkedName, moved, withMode } from '../../../core/admin/routing/routing.ts';
import { whyNeverReached } from '../../../core/admin/routing/reach.ts';
import { readRouting } from '../../../core/admin/routing/read.ts';
import { tryRules } from '../../../core/admin/routing/try.ts';
import { writeRouting } from '../../../core/admin/routing/write.ts';
import { readSettings } from '../../../core/pool/settings.ts';
import { applyTransforms } from '../../../core/pool/transforms/apply.ts';
import { readTransforms } from '../../../core/pool/transforms/read.ts';
import { applyEdits } from '../../../core/text.ts';
import { worldOf } from '../../support/world.ts';

const read = (text) => readRouting(readSettings(text));
const change = (text, alter, options) =>
  applyEdits(text, writeRouting(readSettings(text), alter(read(text)), { stamp: '1', ...options }));
const withRoutes = (text, alter) => change(text, (routing) => ({ ...routing, routes: alter(routing.routes) }));
const set = (attribute, value) => actionLine({ kind: 'set', attribute, value });
const route = (name, clauses, ...lines) => ({ name, clauses, lines, yields: true, claims: true });
const written = (routes, mode = 'first') => change('', (routing) => withMode({ ...routing, routes }, mode));
const outline = (text) => read(text).routes.map(({ name, clauses }) => [name, ...clauses].join(': '));
const run = (text, job, factory) => applyTransforms(readTransforms(readSettings(text)), job, { factory });
const meets = (my, clauses) => clauses.every((clause) => evaluate(tryParseExpression(clause), { my }) === true);

const clause = fc.constantFrom(
  ...['RequestCpus < 4', 'RequestCpus >= 4', 'RequestCpus <= 2', 'RequestMemory < 8192', 'RequestMemory > 100'],
  ...['Project == "wing"', '(Project == "wing") isnt true', 'Project is undefined', 'RequestCpus == 1 || Urgent'],
);
const edit = fc.constantFrom(set('RequestCpus', '8'), set('RequestMemory', '64 MB'), set('Project', 'wing'));
const lists = fc
  .array(fc.tuple(fc.uniqueArray(clause, { maxLength: 2 }), edit), { minLength: 1, maxLength: 5 })
  .map((rules) => rules.map(([clauses, line], index) => route(`R${index}`, clauses, line)));
const jobs = fc
  .record(
    {
      RequestCpus: fc.constantFrom('1', '3', '4'),
      RequestMemory: fc.constantFrom('64', '9000'),
      Project: fc.constantFrom('"wing"', '"tail"'),
    },
    { requiredKeys: ['RequestCpus', 'RequestMemory'] },
  )
  .map((texts) => new ClassAd(texts));
const seeded = { seed: 7, numRuns: 150 };

test('the first match wins, whatever the rules change, the job lacks or the cluster got', () => {
  fc.assert(
    fc.property(lists, jobs, fc.option(jobs, { nil: undefined }), (routes, job, factory) => {
      const first = routes.findIndex(({ clauses }) => meets(job, clauses));
      // A late job inherits what it does not set, so its cluster has only the requests.
      factory?.delete('Project');
      const { applied, ad } = run(written(routes), job, factory);
      expect(applied).toEqual(first < 0 ? [] : [`R${first}`, 'ClearRouteTaken']);
      expect(ad.text('RouteTaken') ?? 'undefined').toBe('undefined');
      if (first >= 0) expect(whyNeverReached(routes, first)).toBeUndefined();
    }),
    seeded,
  );
});

test('a list reads back as it was written, in either mode and after a move', () => {
  fc.assert(
    fc.property(lists, fc.constantFrom('first', 'all'), (routes, mode) => {
      const text = written(routes, mode);
      expect(read(text)).toMatchObject({
        mode,
        flaws: [],
        routes: routes.map(({ clauses, lines }) => ({ clauses, lines })),
      });
      expect(change(text, (routing) => routing)).toBe(text);
      expect(checkRules(text, '25.8.0')).toEqual([]);
      expect(change(text, (routing) => withMode(routing, 'first')).trim()).toBe(written(routes).trim());
      const turned = withRoutes(text, (all) => moved(all, 0, all.length - 1));
      expect(turned).toBe(written(moved(routes, 0, routes.length - 1), mode));
      expect(withRoutes(text, () => []).trim()).toBe('');
    }),
    { ...seeded, numRuns: 40 },
  );
});

describe('hand-written rules', () => {
  const negated = `JOB_TRANSFORM_NAMES = A, B, C
JOB_TRANSFORM_A = [ Requirements = RequestCpus < 4; set_Queue = "a"; set_RequestCpus = 4 ]
JOB_TRANSFORM_B @=end
  REQUIREMENTS !(MY.RequestCpus < 4) && RequestMemory < 8192
  SET Queue "b"
@end
JOB_TRANSFORM_C @=end
  REQUIREMENTS RequestCpus >= 4 && (RequestMemory < 8192) =!= true
  SET Queue "c"
@end
`;
  const marked = `# Ours\r
RANK = 1\r
JOB_TRANSFORM_NAMES = Tag A\r
JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) B Elsewhere Done\r
\r
JOB_TRANSFORM_Tag @=x\r
\tdefault   Site "here"\r
@x\r
# Small ones\r
JOB_TRANSFORM_A @=end\r
  REQUIREMENTS RequestCpus < 4\r
  # Why a\r
  SET Queue "a"\r
  SET Routed true\r
@end\r
JOB_TRANSFORM_B @=end\r
  REQUIREMENTS !Routed && RequestMemory < 8192\r
  COPY RequestMemory Asked\r
  SET Routed true\r
@end\r
JOB_TRANSFORM_Done @=end\r
  DELETE Routed\r
@end\r
`;
  const small = new ClassAd({ RequestCpus: '1', RequestMemory: '64' });

  test('negated conditions are read, and repaired', () => {
    const rules = ['A: RequestCpus < 4', 'B: RequestMemory < 8192', 'C'];
    expect(outline(negated)).toEqual(rules);
    expect(read(negated)).toMatchObject({ mode: 'first', flaws: ['negated', 'late-materialization'] });
    expect(run(negated, small).ad.text('Queue')).toBe('"b"');
    const repaired = change(negated, (routing) => routing, { repair: true });
    expect(outline(repaired)).toEqual(rules);
    expect(read(repaired).flaws).toEqual([]);
    expect(run(repaired, small).ad.text('Queue')).toBe('"a"');
  });

  test('a marker is read, and a move keeps comments, line ends and the other rules', () => {
    expect(outline(marked)).toEqual(['Tag', 'A: RequestCpus < 4', 'B: RequestMemory < 8192', 'Elsewhere']);
    expect(read(marked).flaws).toContain('undefined-marker');
    const text = withRoutes(marked, (routes) => moved(routes, 2, 1));
    expect(run(text, small).applied).toEqual(['Tag', 'B', 'Done']);
    expect(text).toContain('JOB_TRANSFORM_NAMES = Tag B A Elsewhere Done\r\n');
    for (const kept of [
      '# Ours\r\nRANK = 1',
      '\tdefault   Site "here"\r\n@x',
      '# Small ones\r\nJOB_TRANSFORM_A',
      '# Why a',
      'COPY',
    ]) {
      expect(text).toContain(kept);
    }
    expect(text).not.toMatch(/[^\r]\n/);
  });

  test('a marker that stays in the job keeps its values, and a default is no marker', () => {
    const rules = (name) =>
      `JOB_TRANSFORM_NAMES = A B\n${['A', 'B'].map((rule, index) => `JOB_TRANSFORM_${rule} @=end\nREQUIREMENTS ${name} is undefined && RequestCpus > ${1 - index}\nSET ${name} ${index + 1}\n@end\n`).join('')}`;
    expect(read(rules('RequestGPUs')).mode).toBe('all');
    expect(read(rules('Lane')).mode).toBe('first');
    for (const mode of ['first', 'all']) {
      const text = change(rules('Lane'), (routing) => withMode(routing, mode));
      expect([read(text).mode, run(text, small).ad.text('Lane')]).toEqual([mode, '2']);
    }
  });

  test('a first rule that deletes the marker stays first', () => {
    const opening = 'JOB_TRANSFORM_Start @=end\nDELETE RouteTaken\n@end\n';
    const text = opening + written([route('A', []), route('B', [])]).replace(' A B', ' Start A B');
    const turned = withRoutes(text, (routes) => moved(routes, 0, 1));
    expect(run(turned, new ClassAd({ RouteTaken: 'true' })).applied).toEqual(['Start', 'B', 'ClearRouteTaken']);
  });

  test('a rule with several blocks is never rewritten', () => {
    const text = 'JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A = [ set_X = 1 ] [ set_Y = 2 ]\n';
    expect(change(text, (routing) => withMode(routing, 'first'))).toBe(text);
  });
});

test.each([
  ['RequestMemory', '<', '1,5', 'RequestMemory < 1536', '1.5 GB'],
  ['RequestDisk', '>', '100mb', 'RequestDisk > 102400', '100 MB'],
  ['RequestGPUs', '==', '0', '(RequestGPUs ?: 0) == 0', '0'],
  ['Owner', '!=', 'bob', '(Owner == "bob") isnt true', 'bob'],
  ['Cmd', 'contains', 'bin\\a.exe', String.raw`regexp("bin\\a\.exe", Cmd, "i")`, 'bin\\a.exe'],
  ['Project', '==', 'a"$(b)', 'Project == strcat("a\\"$", "(b)")', 'a"$(b)'],
  ['Project', '==', '"12"', 'Project == "12"', '"12"'],
  ['Project', 'unset', '', 'Project is undefined', ''],
])('%s %s %s', (attribute, comparison, typed, text, value) => {
  expect(jobTestText({ attribute, comparison, value: typed })).toBe(text);
  expect(jobTestOf(text)).toEqual({ attribute, comparison, value });
});

test('what cannot be written is refused with a way out', () => {
  expect(() => set('RequestCpus', 'many')).toThrow('whole number');
  expect(() => set('RequestMemory', '8,000 MB')).toThrow('two ways');
  expect(() => set('Owner', 'bob')).toThrow('sets Owner itself');
  const text = written([route('A', []), route('B', [])]);
  const rename = (name) => checkedName(readSettings(text), read(text), read(text).routes[0], name);
  for (const taken of ['b', 'names', 'ClearRouteTaken']) expect(() => rename(taken)).toThrow('taken');
  expect(rename('Small jobs')).toBe('Small_jobs');
  const machines = { kind: 'machines', names: ['a.test', 'b.test'] };
  expect(actionOf(actionLine(machines))).toEqual(machines);
});

test.each([
  [[['RequestCpus < 8'], ['RequestCpus < 4', 'member(1, X)']], 'R0 takes every job that it would.'],
  [[['RequestCpus < 4'], ['Owner == "a"'], ['RequestCpus >= 4'], []], 'R0, R1 and R2 take every job that it would.'],
  [[['member(1, X)'], ['member(1, X)', 'Y > 1']], 'R0 takes every job that it would.'],
  [[['RequestCpus < 4', 'RequestCpus > 3']], 'No job can meet all of its conditions.'],
  [[['Size < 4'], ['Size >= 4'], []], undefined],
  [[['Size <= 3'], ['Size >= 4'], ['Size > 0']], undefined],
  [[['member(1, X)'], []], undefined],
])('the last of %j: %s', (rules, why) => {
  const routes = rules.map((clauses, index) => route(`R${index}`, clauses));
  expect(whyNeverReached(routes, routes.length - 1)).toBe(why);
});

test('trying says which rule takes each job, and why the others are skipped', () => {
  const rules = written([route('Small', ['RequestCpus < 4'], set('Lane', 'a')), route('Tiny', ['RequestCpus < 2'])]);
  const text = 'executable = a\nrequest_cpus = $(n)\nmax_idle = 1\nqueue n in (1 8)\n';
  const tried = tryRules({ rules, version: '23.9.6', history: [] }, { text, world: worldOf('linux') });
  expect(tried.draft.map(({ takenBy }) => takenBy)).toEqual([['Small'], []]);
  expect(tried.draft[0].changes).toEqual([{ name: 'Lane', after: '"a"' }]);
  expect(tried.draft.map(({ steps }) => steps[1].reason)).toEqual([
    'Small took the job first.',
    'It needs: Cores is under 2.',
  ]);
  expect(tried.rules[1]).toEqual({ name: 'Tiny', jobs: 0, never: 'Small takes every job that it would.' });
});
