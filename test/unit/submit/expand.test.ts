import { describe, expect, test } from 'vitest';
import { parseDocument } from '../../../core/submit/document.ts';
import { expandSubmit } from '../../../core/submit/jobs/expand.ts';
import { defaultSubmitter, noFacts } from '../../../core/submit/world.ts';

function expand(text, { version = '23.9.6', config = {}, facts = {}, ...rest } = {}) {
  const submitter = { ...defaultSubmitter('linux', 'x64', 'alice'), version, config };
  const world = { platform: 'linux', folder: '/job', fileName: 'a.sub', fileChecks: false, now: 0, seed: 1, submitter };
  return expandSubmit(parseDocument(text), { ...world, facts: { ...noFacts(), ...facts }, ...rest });
}
const values = (expansion, name = 'arguments') =>
  Array.from({ length: expansion.known }, (_, index) => expansion.job(index).value(name));
const found = (expansion) => (
  values(expansion),
  expansion.diagnostics.map(({ severity, rule, line }) => `${severity} ${rule} ${line}`)
);

describe('version 25', () => {
  const version = '25.7.2';
  test.each([
    ['arguments = $(a)$(b)\nqueue a,b from (\n1 2\n3\n)', ['12', '32'], ['12', '3']],
    ['arguments = x', [], ['x']],
    ['arguments = x\nqueue 0', [], ['x']],
    ['Process = p\narguments = $(Process)\nqueue', ['0'], ['p']],
    ['arguments = $(b)\nqueue from table (\na,b\n1,2 3\n)', [], ['2 3']],
    ['arguments = $BASENAME(d/a.tar.gz,.tar.gz)\nqueue', ['a.tar.gz,.tar.gz'], ['a']],
  ])('differs from 23 on %j', (text, old, recent) => {
    expect(values(expand(text))).toEqual(old);
    expect(values(expand(text, { version }))).toEqual(recent);
  });
});

test.each([
  ['a = 1\nwhat\nqueue', 'error syntax 2'],
  ['a = 1\nif a == 1\nendif\nqueue', 'error conditional 2'],
  ['arguments = $(n)\nn = $INT(x)\nqueue 3', 'error macro-function 2'],
  ['arguments = C:\\dir\\\nqueue', 'error no-queue 1'],
  ['\ninclude : bad.inc\nqueue', 'error syntax 2'],
  ['queue a,b from (\n1;2\n)', 'warning queue-short-row 1'],
  ['queue a from (\n1\n\n)', 'warning queue-blank-row 1'],
  ['arguments = $(a)\na = $(b)\nb = $(a)\nqueue', /error macro-limit [23]/],
  ['arguments = $(x$(a))\na = $(b)\nb = $(a)\nqueue', 'error macro-limit 1'],
  [
    `arguments = $(m30)\nm0 = x\n${Array.from({ length: 30 }, (_, n) => `m${n + 1} = $(m${n})$(m${n})\n`).join('')}queue 1000`,
    /error macro-limit/,
  ],
  [`x = 0123456789\n${'x = $(x)$(x)\n'.repeat(19)}queue`, 'error macro-limit 20'],
  ['include : twice.inc\nqueue', 'error include-limit 1'],
  [`${'if true\n'.repeat(64)}${'endif\n'.repeat(64)}queue`, 'error conditional 64'],
  ['queue 2000000000', 'error job-limit 1'],
  ['queue 6000000 in (a b)', 'error job-limit 1'],
])('%j is reported on its line', (text, expected) => {
  const facts = {
    text: new Map([
      ['/job/bad.inc', 'a = 1\n\nwhat'],
      ['/job/twice.inc', 'include : twice.inc\ninclude : twice.inc'],
    ]),
  };
  expect(found(expand(text, { facts }))).toEqual([
    typeof expected === 'string' ? expected : expect.stringMatching(expected),
  ]);
});

test('a fault in a macro that nothing uses is no error', () => {
  const expansion = expand('unused = $INT(x)\nqueue');
  expect([values(expansion, 'unused'), expansion.diagnostics]).toEqual([[''], []]);
});

test('commands are listed, even behind a condition that cannot be known, and never asked for', () => {
  const expansion = expand(
    'include command : probe\nif $(x)\ninclude : a |\nelse\ninclude : b |\nendif\nq = from c |\nqueue $(q)',
  );
  expect(expansion).toMatchObject({ count: null, known: 0, needs: [] });
  expect(expansion.runsCommands.map(({ command, line }) => `${command} ${line}`)).toEqual([
    'probe 1',
    'a 3',
    'b 5',
    'c 8',
  ]);
});

test('an allowed command is asked for only once its text is settled', () => {
  const text = 'queue from list $ENV(D) |';
  expect(expand(text, { allowCommands: true }).needs).toEqual([{ kind: 'env', name: 'D' }]);
  const facts = { env: new Map([['D', 'x']]) };
  expect(expand(text, { allowCommands: true, facts }).needs).toEqual([
    { kind: 'command', name: 'list x', folder: '/job' },
  ]);
});

test('random draws cover their range, and depend on the seed but not on the order of reading', () => {
  const text = 'arguments = $RANDOM_INTEGER(2,8,2)\nqueue 100';
  const drawn = values(expand(text));
  expect([...new Set(drawn)].sort()).toEqual(['2', '4', '6', '8']);
  expect(expand(text).job(99).value('arguments')).toBe(drawn[99]);
  expect(values(expand(text, { seed: 2 }))).not.toEqual(drawn);
});

test('a job knows its names, sources, row and what varies', () => {
  const expansion = expand(
    'Args = $(v)\n+Tag = 1\nlog = $(Cluster).log\nx = 1\nqueue v in (a b)\nx = 2\nqueue v in (c)',
  );
  const job = expansion.job(1);
  expect([job.names(), job.row, job.source('arguments').line, job.value('+tag')]).toEqual([
    ['Args', 'MY.Tag', 'log', 'x', 'v'],
    { v: 'b' },
    1,
    '1',
  ]);
  expect(['arguments', 'log', 'x', 'absent'].map(expansion.varies)).toEqual([true, false, true, false]);
});

test('the last of ten million jobs is read without the others', () => {
  expect(expand('arguments = $(Process)\nqueue 10000000').job(9_999_999).value('arguments')).toBe('9999999');
});

test("a site's template takes arguments", () => {
  const config = { SUBMIT_TEMPLATE_NAMES: 'Big', SUBMIT_TEMPLATE_BIG: 'arguments = $(1) $(2:two) $(2?) $(0#)' };
  expect(values(expand('use template : big(one)\nqueue', { config }))).toEqual(['one two 0 1']);
});

test('on Windows, patterns ignore case and backslashes separate', () => {
  const listing = new Map([
    [
      'C:\\job\\data',
      [
        { name: 'Wing.DAT', kind: 'file' },
        { name: 'x.txt', kind: 'file' },
      ],
    ],
  ]);
  const expansion = expand('arguments = $(f) $Fn(f)\nqueue f matching data\\*.dat', {
    platform: 'win32',
    folder: 'C:\\job',
    facts: { listing },
  });
  expect(values(expansion)).toEqual(['data/Wing.DAT Wing']);
});

test('a file with too many queue statements is refused unread', () => {
  const text = `executable = a\n${'arguments = $INT(x)\nqueue\n'.repeat(100_001)}`;
  expect(parseDocument(text).statements).toHaveLength(1);
  expect([found(expand(text)), expand(text).count]).toEqual([['error job-limit 200003'], null]);
  expect(expand('queue\n'.repeat(100_000)).count).toBe(100_000);
});
