import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jobRules } from '../../../core/analysis/analyze.ts';
import { checkIds, fillRules, planRules, readingRules, settingsRules } from '../../../core/rules.ts';
import { configRules } from '../../../core/admin/checks/run.ts';
import { stepOfCommand } from '../../../core/steps.ts';
import { diagnose } from '../../support/checks.ts';

const root = join(import.meta.dirname, '../../..');
const listed = (rules) => Object.entries(rules).map(([id, about]) => ({ id, ...about }));
const ofJobs = { ...jobRules, reading: listed(readingRules), plan: listed({ ...planRules, ...fillRules }) };
const sections = { ...ofJobs, 'pool-rules': [...configRules, ...listed(settingsRules)] };
const idsOf = (rules) => rules.map(({ id }) => id).toSorted();

test('every id has one rule', () => {
  const ids = idsOf(Object.values(ofJobs).flat());
  expect(ids).toEqual([...new Set(ids)]);
  expect(new Set(idsOf([...Object.values(jobRules).flat(), ...configRules]))).toEqual(new Set(checkIds));
});

const stepNames = {
  program: 'Program',
  files: 'Files',
  runs: 'Runs',
  machines: 'Machines',
  preference: 'Preference',
  failure: 'If it fails',
  text: '',
};

function tableOf(rules) {
  const rows = rules.map(({ id, severity, step, description, fix = '' }) =>
    [`\`${id}\``, severity, stepNames[step], description, fix].map((cell) => cell.replaceAll('|', '\\|')).join(' | '),
  );
  return ['Rule | Level | Step | Finds | Fix', '--- | --- | --- | --- | ---', ...rows]
    .map((row) => `| ${row} |\n`)
    .join('');
}

test('the tables in docs/checks.md are those that the rules give; run this with --update to write them', async () => {
  const path = join(root, 'docs/checks.md');
  let manual = readFileSync(path, 'utf8');
  for (const [section, rules] of Object.entries(sections)) {
    const mark = `<!-- rules: ${section} -->\n`;
    expect(manual).toContain(mark);
    manual = manual.replace(new RegExp(`${mark}(?:\\|.*\n)*`), () => mark + tableOf(rules));
  }
  await expect(manual).toMatchFileSnapshot(path);
});

test('a command belongs to the step that has its field', () => {
  const fields = globSync('renderer/**/builder/*/*.svelte', { cwd: root }).flatMap((file) => {
    const labelled = /<(?:CommandField|PathField)\b[^>]*?\bcommands?=(?:\{\[(.*?)\]|("\w+"))/g;
    const lists = [...readFileSync(join(root, file), 'utf8').matchAll(labelled)].map(([, list, one]) => list ?? one);
    return (lists.join().match(/(?<=['"])\w+(?=['"])/g) ?? []).map((key) => [key, file.split(/[\\/]/).at(-2)]);
  });
  expect(fields.length).toBeGreaterThan(12);
  expect(fields.map(([key]) => [key, stepOfCommand(key)])).toEqual(fields);
});

test('a diagnostic is on the step of its field, or else on that of its rule', async () => {
  const text = 'executable = a\nrequest_memory = 2048 # MB\n+Requirements = true\nsolvr = 1\nqueue\n';
  const steps = (await diagnose(text)).map(({ rule, step }) => [rule, step]);
  expect(Object.fromEntries(steps)).toEqual({
    'trailing-comment': 'machines',
    'forced-requirements': 'machines',
    'unused-line': undefined,
  });
});
