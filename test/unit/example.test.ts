import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze } from '../../core/analysis/analyze.ts';
import { defaultSubmitter, withFacts } from '../../core/submit/world.ts';
import { findFacts } from '../../electron/engine/workspace/facts.ts';
import { worldFor } from '../../electron/engine/workspace/world.ts';
import { testEngine } from '../support/engine.ts';

test('a copy of the demo’s study has 12 cases, and nothing to mend before it is submitted', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'perch-example-'));
  cpSync(join(import.meta.dirname, '../../examples/cantilever'), folder, { recursive: true });
  const file = join(folder, 'cantilever.sub');
  const world = worldFor(file, defaultSubmitter('linux', 'x64', 'alice'));
  const { diagnostics, jobs } = await withFacts(
    world,
    (known) => analyze(readFileSync(file, 'utf8'), known),
    findFacts,
  );
  expect([jobs, diagnostics]).toEqual([12, []]);
  rmSync(folder, { recursive: true });
});

test('its table says so once the deck itself has been edited', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'perch-example-'));
  cpSync(join(import.meta.dirname, '../../examples/cantilever'), folder, { recursive: true });
  const engine = await testEngine();
  const problem = async () => (await engine.calls.readTable({ file: join(folder, 'cantilever.sub') })).problem;
  expect(await problem()).toBeUndefined();
  appendFileSync(join(folder, 'beam.inp'), '** Stiffer\n');
  expect(await problem()).toMatch(/^beam\.inp has changed/);
  await engine.close();
  rmSync(folder, { recursive: true });
});
