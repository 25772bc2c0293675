import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSubmitter } from '../../core/submit/world.ts';
import { fillFile } from '../../electron/engine/lifecycle/fill-file.ts';
import { openDatabase } from '../../electron/engine/store/database.ts';
import { worldFor } from '../../electron/engine/workspace/world.ts';
import { jobFolder } from '../support/testbed.ts';
import { deckStudy } from './deck-study.ts';
import { medians } from './measure.ts';

const CASES = 10_000;

export default async function* () {
  const folder = jobFolder();
  const database = openDatabase(join(folder, 'home'));
  const file = deckStudy(folder, CASES);
  const world = () => worldFor(file, defaultSubmitter('linux', 'x64', 'alice'));
  // Neither pays for writing out what the other has left.
  const clear = (name) => () => {
    rmSync(join(folder, name), { recursive: true, force: true });
    execFileSync('sync', ['-f', folder]);
  };
  try {
    const [, perch, , peer] = await medians(
      5,
      () => ['runs', 'copies'].forEach((name) => clear(name)()),
      async () => assert.equal((await fillFile(readFileSync(file, 'utf8'), world(), { database })).files, CASES),
      clear('copies'),
      // One process, and its sources are in memory.
      () => execFileSync('cp', ['-r', '--reflink=never', 'runs', 'copies'], { cwd: folder }),
    );
    const last = readFileSync(join(folder, `copies/LC${CASES - 1}/deck.inp`), 'latin1');
    assert.ok(last.length >= 102_400 && last.endsWith(`FORCE          1${String(CASES + 99).padStart(8)}\n`));
    yield { work: 'Fill 10,000 decks of 100 KB, against `cp -r` of them', perch, peer, goal: 1.5 };
  } finally {
    database.close();
    rmSync(folder, { recursive: true });
  }
}
