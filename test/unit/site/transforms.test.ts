import fc from 'fast-check';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClassAd } from '../../../core/classad/classad.ts';
import { readSettings } from '../../../core/pool/settings.ts';
import { applyTransforms } from '../../../core/pool/transforms/apply.ts';
import { readTransforms } from '../../../core/pool/transforms/read.ts';
import { command } from '../../support/command.ts';

const job = new ClassAd({ RequestCpus: '8', RequestMemory: '16000', Requirements: 'TARGET.OpSys == "WINDOWS"' });
const apply = (config, version) => applyTransforms(readTransforms(readSettings(config, version)), job);

const routes = `JOB_TRANSFORM_NAMES = Small
JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES), big Lost Few
JOB_TRANSFORM_Small @=end
  REQUIREMENTS Route is undefined && RequestCpus < 4
  SET Route "small"
@end
job_transform_Big @=end
  # The rest.
  REQUIREMENTS Route is undefined
  SET Route "big"
  SET Requirements ($(MY.Requirements)) && \\
      TARGET.BigNode
@end
JOB_TRANSFORM_Few @=end
  REQUIREMENTS $(few)
  SET Route "few"
@end
`;

test('settings follow self-references, prefixes and conditionals', () => {
  const text = `[section]
A = 1
a = $(A) $(B)
B = plain
SCHEDD.B = $(B) scheduler
STARTD.B = machine
if version >= 25.0
  C = new
else
  C : old
endif
`;
  const settings = readSettings(text);
  expect(settings.get('A')).toMatchObject({ raw: '1 $(B)', value: '1 plain scheduler', line: 3 });
  expect([settings.value('c'), readSettings(text, '25.7.2').value('c')]).toEqual(['old', 'new']);
  expect(readSettings(text, '23.9.6', 'STARTD').value('B')).toBe('machine');
  expect(settings.problems).toEqual([]);
});

test.each([
  ['A = $(B)\nB = $(A) x', /refer to each other/],
  ['A @=end\nSET X 1', /never closed/],
  ['if true\nA = 1', /never closed/],
  ['include : more.config', /does not follow/],
])('%j is a problem that is named', (text, message) => {
  const settings = readSettings(text);
  settings.value('A');
  expect(settings.problems.map((problem) => problem.message)).toEqual([expect.stringMatching(message)]);
});

test('each step says why, however the file was saved', () => {
  for (const text of [routes, `\uFEFF${routes.replaceAll('\n', '\r\n')}`]) {
    const { steps, ad } = apply(text);
    expect(steps.map(({ outcome, reason }) => [outcome, reason])).toEqual([
      ['skipped', 'It needs RequestCpus < 4, but RequestCpus is 8.'],
      ['applied', 'The job meets Route is undefined.'],
      ['ignored', 'JOB_TRANSFORM_Lost is not defined.'],
      ['ignored', expect.stringContaining('$(few)')],
    ]);
    expect(ad.text('Requirements')).toBe('(TARGET.OpSys == "WINDOWS") && TARGET.BigNode');
    const { from, to } = readTransforms(readSettings(text))[1].requirements.valueRange;
    expect(text.slice(from, to)).toBe('Route is undefined');
  }
  expect(job.has('Route')).toBe(false);
});

test('the old syntax works until 25.8', () => {
  const config =
    'JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A = [ set_Note = "a ] b"; Requirements = TARGET.RequestCpus > 4 ]';
  expect(apply(config, '25.7.2').changes).toEqual([{ name: 'Note', after: '"a ] b"' }]);
  for (const version of ['25.8.0', '26.0.1'])
    expect(apply(config, version)).toMatchObject({ applied: [], changes: [] });
});

test('no text makes reading or applying throw', () => {
  const word = fc.constantFrom(
    ...'SET COPY DELETE EVALMACRO REQUIREMENTS if else endif X = @=x @x $(X) $INT(X) $(MY.X) /(.*)/ / [ ] ; " \\ \n \n'.split(
      ' ',
    ),
  );
  const property = fc.property(fc.array(word, { maxLength: 14 }), (words) => {
    const text = words.join(' ');
    expect(apply(`${text}\nJOB_TRANSFORM_NAMES = A`).ad.has('RequestCpus')).toBe(true);
    expect(apply(`JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A @=end\n${text}\n\n@end`).steps).toHaveLength(1);
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});

test('perch transform prints the first job, and fails where the scheduler would', () => {
  const perch = command('electron/cli/main.ts');
  const cwd = mkdtempSync(join(tmpdir(), 'perch-'));
  writeFileSync(join(cwd, 'a.sub'), 'executable = solver.exe\nrequest_cpus = $(n)\nqueue n in 8, 1\n');
  const transform = (config) => {
    writeFileSync(join(cwd, 'site.config'), config);
    return perch(['transform', 'site.config', 'a.sub', '--json'], { cwd });
  };
  expect(transform(routes)).toMatchObject({
    status: 0,
    json: { applied: ['big'], job: { Route: '"big"', RequestCpus: '8' } },
  });
  expect(transform('JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A = PUT X 1')).toMatchObject({
    status: 1,
    json: { failure: expect.stringContaining('PUT X 1') },
  });
  expect(transform('\nnonsense here').json.error.message).toMatch(/^site.config:2: /);
});
