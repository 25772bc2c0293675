import { randomUUID } from 'node:crypto';
import { copyFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { command } from '../../support/command.ts';
import { sshConnection, testEngine } from '../../support/engine.ts';
import { jobFolder, noPool } from '../../support/testbed.ts';
import { run } from './support.ts';

const sub = (more) => `executable = run.sh\nrequest_memory = 32\nrequirements = OpSys == "LINUX"\n${more}\n`;
const requestFor = (file) => ({
  token: randomUUID(),
  file,
  text: readFileSync(file, 'utf8'),
  connection: sshConnection.name,
});

describe.skipIf(noPool).concurrent('studies', () => {
  test('a result is traced to its own run, and two runs are compared by their own files', async ({
    onTestFinished,
  }) => {
    const engine = await testEngine();
    onTestFinished(() => engine.close());
    const { calls } = engine;
    const study = (load) =>
      sub(`arguments = $(case)\ninitialdir = runs/$(case)\ntransfer_input_files = deck.inp, ../../mesh.dat
output = job.out\n# perch-fill: deck.inp\n# perch-value: stress = last /LOAD (\\S+)/ in result.lis
queue case, load from (\nA 100\nB ${load}\n)`);
    const folder = jobFolder({
      'run.sh': '#!/bin/sh\ncat deck.inp mesh.dat > result.lis; echo done\n',
      'deck.inp': 'LOAD $(load)\n',
      'mesh.dat': 'coarse',
      'wing.sub': study(200),
    });
    const path = (name) => join(folder, name);
    await run(engine, requestFor(path('wing.sub')));
    copyFileSync(path('runs/B/result.lis'), path('mailed.txt'));
    writeFileSync(path('wing.sub'), study(250));
    // Of the same size, so that only its contents tell.
    writeFileSync(path('mesh.dat'), 'denser');
    await run(engine, requestFor(path('wing.sub')));

    const perch = command('out/cli.js', { PERCH_HOME: engine.home });
    const origins = (name) => perch(['origin', name, '--json'], { cwd: folder }).json.origins;
    const [mailed, ...others] = origins('mailed.txt');
    expect(others).toEqual([]);
    expect(mailed).toMatchObject({
      evidence: 'identical',
      submission: 1,
      proc: 1,
      path: expect.stringMatching(/Results .*submission 1/),
    });
    expect(mailed.run).toMatchObject({ row: { case: 'B', load: '200' }, machine: 'node-01.example.test' });
    expect(mailed.run.command).toBe('run.sh B');
    expect(mailed.run.inputs.map(({ name, isAsToday }) => `${name} ${isAsToday}`).sort()).toEqual([
      'deck.inp true',
      'mesh.dat false',
      'run.sh true',
    ]);
    expect(origins('runs/B/deck.inp')).toMatchObject([
      { evidence: 'itself', submission: 2, run: { row: { load: '250' } } },
    ]);
    expect(origins('result.lis').map(({ evidence }) => evidence)).toEqual(Array(4).fill('named'));
    expect(perch(['origin', 'mesh.dat'], { cwd: folder })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('doesn’t know mesh.dat'),
    });

    const runs = [1, 2].map((submission) => ({ submission, proc: 1 }));
    expect(await calls.runsOfCase(runs[0])).toMatchObject(runs.toReversed());
    const { values, changes, files, text } = await calls.compareRuns(runs);
    expect(text.texts).toEqual([expect.stringContaining('B 200'), expect.stringContaining('B 250')]);
    expect(values).toMatchObject([{ name: 'stress', readings: [{ value: 200 }, { value: 250 }] }]);
    expect(changes).toEqual(['mesh.dat differs.']);
    expect(files.map(({ label, isDeck }) => [label, isDeck])).toEqual([
      ['deck.inp', true],
      ['Standard output', false],
      ['result.lis', false],
    ]);
    const differences = () => Promise.all(files.map(({ names }) => calls.compareFiles({ runs, names })));
    expect(await differences()).toEqual([
      { texts: ['LOAD 200\n', 'LOAD 250\n'], isCut: false },
      { words: 'They are identical.' },
      { texts: ['LOAD 200\ncoarse', 'LOAD 250\ndenser'], isCut: false },
    ]);
    writeFileSync(path('runs/B/result.lis'), 'LOAD 1');
    expect((await differences())[2].words).toMatch(/^B’s file has been changed/);

    expect(perch(['delete', '2', '--json']).json).toEqual({ submissions: 1, cases: 2 });
    expect((await engine.standings.of(path('wing.sub'))).cases).toMatchObject(
      Array(2).fill({ state: 'not-run', run: null }),
    );
    expect(perch(['studies', '--json']).json).toMatchObject([
      { name: 'wing.sub', submissions: 1, counts: { succeeded: 0 } },
    ]);
    const labelled = perch(['label', 'wing.sub', '--name', 'Wing', '--archive', '--json'], { cwd: folder });
    expect([labelled.json, perch(['studies', '--json']).json]).toEqual([
      { name: 'Wing', note: '', archived: true },
      [],
    ]);
  });

  test('a deleted study’s results are still no inputs, and are kept when it runs again', async ({ onTestFinished }) => {
    const engine = await testEngine();
    onTestFinished(() => engine.close());
    const { calls } = engine;
    const folder = jobFolder({
      'run.sh': '#!/bin/sh\nls *.dat *.lis > seen; mv seen result.lis; cat mesh.dat >> result.lis\n',
      'case/mesh.dat': 'first',
      'wing.sub': sub('initialdir = case\ntransfer_input_files = ./\ntransfer_output_files = result.lis\nqueue'),
    });
    const file = join(folder, 'wing.sub');
    const { id } = await calls.submit(requestFor(file));
    await expect(calls.deleteEntry(file)).rejects.toThrow('Submission 1 has 1 job in the pool');
    await calls.labelEntry({ entry: file, label: { name: 'Wing', isArchived: true } });
    await engine.submissions.wait(id);
    await calls.deleteEntry(file);
    expect(await calls.listSubmissions({ offset: 0, limit: 9 })).toEqual({ total: 0, rows: [] });

    writeFileSync(join(folder, 'case/mesh.dat'), 'second');
    expect(await run(engine, requestFor(file))).toMatchObject({ id: 2, counts: { succeeded: 1 } });
    expect(readFileSync(join(folder, 'case/result.lis'), 'utf8')).toBe('mesh.dat\nsecond');
    const [aside] = (await calls.whereabouts(2)).earlier;
    expect(readFileSync(join(aside, 'case/result.lis'), 'utf8')).toBe('mesh.dat\nfirst');
    expect(await calls.studyOf(file)).toMatchObject({ name: 'wing.sub', submissions: 1, isArchived: false });
    expect(await calls.spaceUsed(sshConnection.name)).toMatchObject({ waiting: [], active: 0 });

    await calls.labelEntry({ entry: file, label: { name: 'Wing' } });
    renameSync(folder, `${folder} v2`);
    await calls.relocateFolder({ submission: 2, to: `${folder} v2` });
    const moved = await calls.studyOf(2);
    expect([moved.name, dirname(moved.file)]).toEqual(['Wing', `${folder} v2`]);
  });
});
