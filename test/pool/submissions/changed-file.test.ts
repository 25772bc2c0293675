import { rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { command } from '../../support/command.ts';
import { sshConnection } from '../../support/engine.ts';
import { noPool, testbed } from '../../support/testbed.ts';
import { again, job, openEngine, run, waitFor } from './support.ts';

const sweep = (rows) =>
  job('echo "$*"; [ $1 != bad ]', 'arguments = $(load) v1\noutput = $(name).out\nqueue name,load from rows.csv', {
    'rows.csv': rows,
  });

describe.skipIf(noPool)('a file that changed after it was submitted', () => {
  test('is told from one that did not, and can still run as it was', async () => {
    const { path, read, request } = sweep('a,1\nb,bad\n');
    const engine = await openEngine();
    const { text } = request(sshConnection);
    const first = await run(engine, request(sshConnection));
    const changes = ({ id }, only) => engine.calls.fileChanges({ submission: id, only });
    expect(await changes(first)).toBeUndefined();

    // As Notepad and Excel save them again.
    writeFileSync(path('job.sub'), `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    writeFileSync(path('rows.csv'), '\uFEFFa,1\r\nb,bad\r\n');
    expect(await changes(first, 'failed')).toBeUndefined();

    writeFileSync(path('rows.csv'), Buffer.from('a,1\nb,\xb5\n', 'latin1'));
    await expect(changes(first, 'failed')).rejects.toThrow(/rows.csv is saved as "ANSI"/);
    const gone = '“b, bad” is no longer in the file, so it stays failed.';
    for (const [rows, jobsLeft, casesGone] of [
      ['b,bad\na,1\n', 1],
      ['c,3\na,1\n', 0, gone],
      ['a,1\nc,3\n', 1, `${gone} In its place, “c, 3” runs as a new case.`],
      ['b,2\na,1\n', 1],
      ['a,1\nb,2\nc,3\n', 1],
      ['a,5\nb,2\n', 1],
    ]) {
      writeFileSync(path('rows.csv'), rows);
      const differences = [{ name: 'rows.csv', was: 'a,1\nb,bad', now: rows.trim() }];
      const expected = { differences, jobsLeft, casesGone, isPart: true, whole: first.id };
      expect(await changes(first, 'failed')).toMatchObject(expected);
    }
    const asItWas = await waitFor(engine, again(engine, first, { keepsRows: true }));
    expect([asItWas.counts.failed, read('a.out')]).toEqual([1, '1 v1\n']);

    // An edit that was made for a rerun alone is newer than the file, until the file changes too.
    const edited = await waitFor(engine, again(engine, asItWas, { text: text.replace('v1', 'v2') }));
    const repeated = await waitFor(engine, again(engine, edited));
    expect([await changes(edited), await changes(repeated), read('a.out')]).toEqual([undefined, undefined, '5 v2\n']);
    writeFileSync(path('job.sub'), text.replace('v1', 'v3'));
    expect((await changes(repeated)).text).toContain('v3');
    rmSync(path('job.sub'));
    expect(await changes(repeated)).toBeUndefined();
  });

  test('is named by the command, which also remembers an encoding', () => {
    const perch = command('out/cli.js');
    const { path, read } = sweep(Buffer.from('a,gr\xfcn\nb,bad\n', 'latin1'));
    const ssh = ['--ssh', `${testbed.user}@${testbed.host}:${testbed.port}`, '--key', testbed.keyFile];
    const submit = ['submit', path('job.sub'), ...ssh, '--accept-host-key', '--wait', '--json'];
    expect(perch(submit).json.error.message).toMatch(/rows.csv is saved as "ANSI".*--encoding/);
    const submission = String(perch([...submit, '--encoding', 'windows-1252']).json.submission);
    expect(read('a.out')).toBe('grün v1\n');
    const resubmit = (...more) => perch(['resubmit', submission, '--failed', '--wait', '--json', ...more]);
    expect(resubmit().json).not.toHaveProperty('fileChanged');

    writeFileSync(path('job.sub'), read('job.sub').replace('v1', 'v2'));
    writeFileSync(path('rows.csv'), Buffer.from('a,gr\xfcn\nb,gro\xdf\n', 'latin1'));
    const { json, stderr } = resubmit();
    expect([json.fileChanged, read('b.out')]).toEqual([true, 'bad v1\n']);
    expect(stderr).toMatch(/job.sub has changed.*--edited\.\nrows.csv has changed.*--fresh-rows/);
    expect(resubmit('--edited', '--fresh-rows').json).not.toHaveProperty('fileChanged');
    expect(read('b.out')).toBe('groß v2\n');

    // The first number stands for the reruns too.
    const onFirst = (subcommand, ...more) => perch([subcommand, submission, '--json', ...more]);
    writeFileSync(path('job.sub'), read('job.sub').replace('queue', 'hold = true\nqueue'));
    writeFileSync(path('rows.csv'), 'b,2\nc,3\n');
    const held = onFirst('resubmit', '--jobs', '0-1', '--edited', '--fresh-rows');
    expect(held.json).toMatchObject({ jobs: 1, casesGone: expect.stringContaining('“a, grün” is no longer') });
    expect(held.stderr).toContain(held.json.casesGone);
    expect(onFirst('wait')).toMatchObject({ status: 1, json: { succeeded: 1, failed: 1 } });
    expect(onFirst('release', '--wait')).toMatchObject({ status: 0, json: { changed: 1, succeeded: 2, failed: 0 } });
    expect(read('b.out')).toBe('2 v2\n');
  });
});
