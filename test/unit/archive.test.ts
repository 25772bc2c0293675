import * as XLSX from '@e965/xlsx';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { ZipFile } from 'yazl';
import { Ledger, stampOf } from '../../electron/engine/store/ledger.ts';
import { testEngine } from '../support/engine.ts';
import { storeRuns } from '../support/stored-runs.ts';

let mine, theirs;
beforeAll(async () => void ([mine, theirs] = await Promise.all([testEngine(), testEngine()])));
afterAll(() => Promise.all([mine.close(), theirs.close()]));

const newFolder = () => fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'perch-zip-')));
function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), content);
  }
  return folder;
}
const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => fs.statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll('\\', '/'))
    .sort();

/** Gives each job of a new submission an output that tells its submission and its row. */
async function run(file, choices) {
  const { id, plan } = await storeRuns(mine, file, choices);
  const ledger = new Ledger(mine.submissions.tracker.database);
  for (const [proc, { folder, label, stdout }] of plan.jobs.entries()) {
    const path = join(write(folder, { 'job.out': `STRESS ${label.split(', ')[1]}.5\n` }), 'job.out');
    const place = { home: path, path, stamp: stampOf(fs.statSync(path)), fate: 'home', original: null, movedBy: null };
    ledger.record({ submission: id, proc, origin: stdout, version: '1', ...place });
  }
}

function study() {
  const library = write(newFolder(), { 'steel.mat': 'E 210', 'secret.txt': 'not named' });
  const folder = write(newFolder(), {
    'common/mesh/wing.msh': 'nodes',
    'common/mesh/~$notes.xlsx': 'litter',
    'Flügel/solve.sh': '#!/bin/sh\n',
    'Flügel/deck.inp': 'LOAD $(load)\n',
    'Flügel/proxy.pem': 'my credential',
    'Flügel/unrelated.txt': '',
    'Flügel/cases.txt': 'A, 1\nB, 2\nC, 3\nD, 4\n',
    'Flügel/wing.sub': `executable = solve.sh
initialdir = runs/$(case)
transfer_input_files = deck.inp, ../../../common/mesh, ${join(library, 'steel.mat')}
x509userproxy = ../../proxy.pem
output = job.out
# perch-fill: deck.inp
# perch-value: stress = last /STRESS (\\S+)/ in output
queue case, load from cases.txt
`,
  });
  return join(folder, 'Flügel', 'wing.sub');
}

async function handOver(file, withResults) {
  const [path, folder] = [join(newFolder(), 'wing v1.2.zip'), newFolder()];
  const contents = await mine.calls.exportStudy({ file, path, withResults });
  return { path, folder, contents, copy: await theirs.calls.unpackStudy({ path, folder }) };
}

async function tableOf(file, engine = theirs) {
  const { standing, readings } = await engine.tables.read(file);
  return standing.cases.map(({ name, state }, row) => `${name} ${state} ${readings[row][0].value}`);
}

test('a study travels with all that it reads, and with nothing else of the user’s', async () => {
  const file = study();
  await run(file);
  const { copy, contents } = await handOver(file, false);
  const top = dirname(dirname(copy));
  const gathered = filesIn(top).find((name) => name.endsWith('steel.mat'));
  expect(filesIn(top)).toEqual([
    'Flügel/.perch-export.json',
    'Flügel/cases.txt',
    'Flügel/deck.inp',
    expect.stringMatching(/^Flügel\/gathered\/[^/]+\/steel.mat$/),
    'Flügel/solve.sh',
    'Flügel/wing.sub',
    'common/mesh/wing.msh',
  ]);
  expect(fs.readFileSync(copy, 'utf8')).toContain(`/mesh, ../../${posix.relative('Flügel', gathered)}\n`);
  expect(contents).toMatchObject({ inputs: { files: 6 }, results: { cases: 0 }, notes: [] });
  expect(await theirs.calls.adoptRuns(copy)).toBeUndefined();
  expect(await tableOf(copy)).toEqual(['A not-run null', 'B not-run null', 'C not-run null', 'D not-run null']);
});

test('results come as up to date, from several submissions, but never those of a row that has changed', async () => {
  const file = study();
  await run(file, { stateOf: (label) => (label.startsWith('D') ? 'failed' : 'succeeded') });
  write(dirname(file), { 'cases.txt': 'D, 4\nB, 20\nA, 1\nC, 3\n' });
  await run(file, { due: [(await mine.standings.of(file)).cases[1].key] });
  write(dirname(file), { 'cases.txt': 'D, 4\nB, 20\nA, 1\nC, 30\n' });
  await mine.calls.labelEntry({ entry: file, label: { name: 'Wing', note: 'For the review' } });

  const { copy, folder } = await handOver(file, true);
  write(dirname(copy), { 'proxy.pem': 'their credential' });
  const { submission } = await theirs.calls.adoptRuns(copy);
  expect(await tableOf(copy)).toEqual(['D failed 4.5', 'B succeeded 20.5', 'A succeeded 1.5', 'C not-run null']);
  expect(fs.existsSync(join(dirname(copy), 'runs/C/job.out'))).toBe(false);
  expect(await theirs.calls.studyOf(copy)).toMatchObject({ name: 'Wing', note: 'For the review', submissions: 1 });
  expect(await theirs.calls.adoptRuns(copy)).toBeUndefined();
  const jobs = await theirs.calls.listJobs({ submission, offset: 0, limit: 9 });
  expect(jobs.map(({ id }) => id.replace(/^\d+/, ''))).toEqual(['.3', '.0', '.0']);
  const token = crypto.randomUUID();
  await expect(theirs.calls.resubmit({ token, submission })).rejects.toThrow('came with an exported study');
  const { Sheets } = XLSX.read(fs.readFileSync(join(folder, 'wing v1 2', 'wing results.xlsx')));
  expect(XLSX.utils.sheet_to_json(Sheets.Results).map(({ stress }) => stress)).toEqual([4.5, 20.5, 1.5, undefined]);

  write(dirname(copy), { 'deck.inp': 'LOAD $(load) kN\n' });
  expect((await tableOf(copy))[1]).toBe('B out-of-date null');
});

test('a study keeps its runs and its name when its folder or its file is renamed, but a copy has none', async () => {
  const file = study();
  await run(file);
  await mine.calls.labelEntry({ entry: file, label: { name: 'Wing' } });
  const done = ['A succeeded 1.5', 'B succeeded 2.5', 'C succeeded 3.5', 'D succeeded 4.5'];
  const [moved, copy, other] = ['Wing 2', 'Copy', 'Other'].map((name) => join(file, '../..', name, 'wing.sub'));
  const text = fs.readFileSync(file, 'utf8');

  fs.cpSync(dirname(file), dirname(copy), { recursive: true, preserveTimestamps: true });
  expect(await mine.calls.adoptRuns(copy)).toBeUndefined();
  fs.renameSync(dirname(file), dirname(moved));
  write(dirname(other), { 'wing.sub': text });
  expect(await mine.calls.adoptRuns(other)).toBeUndefined();
  expect((await mine.calls.adoptRuns(moved)).note).toContain(file);
  expect(await tableOf(moved, mine)).toEqual(done);

  const [renamed, unrelated] = ['gusts.sub', 'tail.sub'].map((name) => join(dirname(moved), name));
  write(dirname(moved), { 'gusts.sub': `# Gusts\n${text}`, 'tail.sub': `arguments = tail\n${text}` });
  expect(await mine.calls.adoptRuns(renamed)).toBeUndefined();
  fs.rmSync(moved);
  expect(await mine.calls.adoptRuns(unrelated)).toBeUndefined();
  await mine.calls.adoptRuns(renamed);
  expect(await tableOf(renamed, mine)).toEqual(done);
  expect(await mine.calls.studyOf(renamed)).toMatchObject({ name: 'Wing', submissions: 1 });
});

test('what was edited before the study is first opened does not pass for what was exported', async () => {
  const file = study();
  await run(file);
  const [first, second] = [await handOver(file, true), await handOver(file, true)];
  write(dirname(first.copy), { 'runs/B/job.out': 'STRESS 9.5\n' });
  expect((await theirs.calls.adoptRuns(first.copy)).note).toMatch(/^1 case counts as not run, since runs\/B\/job.out/);
  expect((await tableOf(first.copy)).slice(0, 2)).toEqual(['A succeeded 1.5', 'B not-run null']);

  write(dirname(second.copy), { 'cases.txt': 'A, 7\nB, 2\nC, 3\nD, 4\n' });
  expect(await theirs.calls.adoptRuns(second.copy)).toEqual({
    submission: null,
    note: expect.stringMatching(/^cases.txt/),
  });

  write(dirname(file), { 'runs/A/job.out': 'STRESS 100000\n' });
  const { contents, copy } = await handOver(file, true);
  expect(contents.notes).toEqual([expect.stringMatching(/left out: runs.A.job.out/)]);
  await theirs.calls.adoptRuns(copy);
  expect((await tableOf(copy))[0]).toBe('A not-run null');
});

test('a run is never taken for another row’s, where a pattern matches more files than it did', async () => {
  const folder = write(newFolder(), {
    'job.sub': 'executable = solve.sh\ninput = $(f)\noutput = $Fn(f).out\nqueue f matching *.inp\n',
    ...{ 'solve.sh': '', 'b.inp': '', 'd.inp': '' },
  });
  await storeRuns(mine, join(folder, 'job.sub'));
  const { copy } = await handOver(join(folder, 'job.sub'), true);
  write(dirname(copy), { 'c.inp': '' });
  expect((await theirs.calls.adoptRuns(copy)).note).toMatch(/^1 case counts as not run/);
  const { cases } = await theirs.standings.of(copy);
  expect(cases.map(({ name, state }) => `${name} ${state}`)).toEqual([
    'b.inp succeeded',
    'c.inp not-run',
    'd.inp not-run',
  ]);
});

test('an input that is edited during the export does not go with the results of the old one', async () => {
  const file = study();
  await run(file);
  const read = mine.tables.read.bind(mine.tables);
  vi.spyOn(mine.tables, 'read').mockImplementationOnce((study) => {
    write(dirname(file), { 'deck.inp': 'LOAD $(load) kN\n' });
    return read(study);
  });
  await expect(handOver(file, true)).rejects.toThrow('deck.inp changed while');
});

test('an export replaces an earlier one, but never an input', async () => {
  const folder = write(newFolder(), {
    'job.sub': 'executable = solve.sh\ntransfer_input_files = mesh.zip, data\nqueue\n',
    ...{ 'solve.sh': '', 'mesh.zip': 'nodes', 'data/job.zip': 'earlier' },
  });
  const exported = (name) =>
    mine.calls.exportStudy({ file: join(folder, 'job.sub'), path: join(folder, name), withResults: false });
  await expect(exported('mesh.zip')).rejects.toMatchObject({ code: 'file-exists' });
  expect(fs.readFileSync(join(folder, 'mesh.zip'), 'utf8')).toBe('nodes');
  await exported('data/job.zip');
  expect(fs.readFileSync(join(folder, 'data/job.zip'), 'latin1')).toMatch(/^PK/);
});

test('what comes with a study can’t name a file by its whole path', async () => {
  const file = study();
  await run(file);
  const { copy } = await handOver(file, true);
  const path = join(dirname(copy), '.perch-export.json');
  fs.writeFileSync(path, JSON.stringify({ ...JSON.parse(fs.readFileSync(path, 'utf8')), inputs: [[file, '']] }));
  await expect(theirs.calls.adoptRuns(copy)).rejects.toMatchObject({ code: 'bad-archive' });
});

test('a missing input stops the export, and a whole path that stays is named', async () => {
  const elsewhere = join(write(newFolder(), { 'a.dat': '' }), 'a.dat');
  const folder = write(newFolder(), {
    'job.sub': `executable = solve.sh\ntransfer_input_files = $(file)\nqueue file from (\n${elsewhere}\n)\n`,
  });
  const file = join(folder, 'job.sub');
  await expect(mine.calls.weighExport(file)).rejects.toMatchObject({ code: 'missing-file' });
  write(folder, { 'solve.sh': '' });
  expect((await mine.calls.weighExport(file)).notes).toEqual([expect.stringContaining(elsewhere)]);
});

test('a zip file that is damaged, foreign or leads out of its folder leaves nothing behind', async () => {
  async function refusalOf(names, change = (bytes) => bytes) {
    const zip = new ZipFile();
    for (const name of names) zip.addBuffer(Buffer.from('plain text'), name, { compress: false });
    zip.end();
    const bytes = change((await buffer(zip.outputStream)).toString('latin1'));
    const [path, folder] = [join(write(newFolder(), { 'a.zip': Buffer.from(bytes, 'latin1') }), 'a.zip'), newFolder()];
    const { code, message } = await theirs.calls.unpackStudy({ path, folder }).catch((error) => error);
    expect([code, fs.readdirSync(folder)]).toEqual(['bad-archive', []]);
    return message;
  }
  const study = ['s/.perch-export.json', 'xx/a.dat'];
  expect(await refusalOf(['notes.txt'])).toContain('not a study that Perch exported');
  expect(await refusalOf(study, (bytes) => bytes.slice(0, -30))).toContain('Ask for a new copy');
  expect(await refusalOf(study, (bytes) => bytes.replace('plain text', 'plain test'))).toContain('is damaged');
  expect(await refusalOf(study, (bytes) => bytes.replaceAll('xx/', '../'))).toContain('../a.dat');
  expect(await refusalOf([...study, 'xx/a.dat'])).toContain('two files called a.dat');
});
