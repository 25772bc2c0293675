import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSubmitter } from '../../core/submit/world.ts';
import { fillFile } from '../../electron/engine/lifecycle/fill-file.ts';
import { openDatabase } from '../../electron/engine/store/database.ts';
import { worldFor } from '../../electron/engine/workspace/world.ts';
import { testEngine } from '../support/engine.ts';
import { storeRuns } from '../support/stored-runs.ts';
import { jobFolder } from '../support/testbed.ts';
import { deckStudy } from './deck-study.ts';
import { medians } from './measure.ts';

const CASES = 10_000;

export default async function* () {
  const folder = jobFolder();
  const file = deckStudy(folder, CASES);
  const database = openDatabase(join(folder, 'filling'));
  const world = () => worldFor(file, defaultSubmitter('linux', 'x64', 'alice'));
  let engine = await testEngine();
  try {
    await storeRuns(engine, file);
    const [, peer, , perch] = await medians(
      5,
      () => {
        rmSync(join(folder, 'runs'), { recursive: true, force: true });
        execFileSync('sync', ['-f', folder]);
      },
      async () => assert.equal((await fillFile(readFileSync(file, 'utf8'), world(), { database })).files, CASES),
      async () => {
        await engine.close();
        engine = await testEngine({ home: engine.home });
        execFileSync('sync', ['-f', folder]);
        globalThis.gc();
      },
      async () => {
        const { cases } = await engine.standings.of(file);
        assert.equal(cases.filter(({ state }) => state === 'succeeded').length, CASES);
      },
    );
    yield { work: 'Find what changed among 10,000 unchanged cases, against filling them', perch, peer, goal: 0.1 };
  } finally {
    await engine.close();
    database.close();
    for (const each of [folder, engine.home]) rmSync(each, { recursive: true });
  }
}
