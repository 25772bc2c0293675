import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { analyze } from '../../core/analysis/analyze.ts';
import { pickProgram, replaceInputs } from '../../core/forms/program/script.ts';
import { withFacts } from '../../core/submit/world.ts';
import { parseTemplate } from '../../core/templates.ts';
import { applyEdits } from '../../core/text.ts';
import { findFacts } from '../../electron/engine/workspace/facts.ts';
import { edited } from '../support/matching.ts';
import { paste } from '../support/pasting.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';
import { worldOf } from '../support/world.ts';

const raw = String.raw;

/** Prints its arguments, and the content of each file named or implied, so that an unsent one shows. */
const standIn = (implied) => `#!/bin/sh\nprintf '[%s]' "$@"\ncat ${implied}\nexit 129\n`;

const files = {
  'run.py': 'import sys, helper\nprint(helper.word, bool(sys.executable), sys.argv[1:], end="")\nsys.exit(129)\n',
  'helper.py': 'from lib.words import word\n',
  'lib/words.py': 'word = "hello"\n',
  'tool/__main__.py': 'import helper\nprint(helper.word, end="")\nraise SystemExit(129)\n',
  'ok.py': 'import sys\nprint(sys.argv[1:], end="")\n',
  'x.m': 'fit(1)',
  'fit.m': ' fit',
  'x.inp': 'deck',
  'a.R': 'source("b.R")',
  'b.R': ' b',
  'app.jar': 'jar',
  'case0/in.dat': 'own',
  'a/b/my wing.dat': 'wing',
  'a/b/solve.exe': '#!/bin/sh\ncat "$2" -; printf "$X"; exit 129\n',
  'run.bat': '#!/bin/sh\nprintf "[%s]" "$@"; exit 129\n',
};

describe.skipIf(noPool).concurrent('on the pool', () => {
  // The pool has a real Python. The commercial programs are stand-ins, in a folder on the job's PATH.
  const programs =
    noPool ||
    jobFolder({
      matlab: standIn('x.m fit.m'),
      abaqus: standIn('x.inp'),
      Rscript: standIn('a.R b.R'),
      java: standIn('app.jar'),
    });
  const withPrograms = (text) => `environment = "PATH=${programs}:/usr/bin:/bin"\n${text}`;
  const job = 'should_transfer_files = YES\noutput = job-0.out\nrequest_memory = 128\nqueue\n';

  async function problemsOf(text, folder) {
    const world = { ...worldOf('linux'), folder };
    const { diagnostics } = await withFacts(world, (known) => analyze(text, known), findFacts);
    return diagnostics.filter(({ severity }) => severity !== 'info');
  }

  /** Takes the first fix of the first problem until none is left. */
  async function mended(text, folder) {
    for (let round = 0; round < 6; round++) {
      const [problem] = await problemsOf(text, folder);
      if (!problem) return text;
      expect(problem.fixes, problem.message).not.toHaveLength(0);
      text = applyEdits(text, problem.fixes[0].edits);
    }
    throw new Error(`Problems remain in ${text}`);
  }

  /** What the job printed. It must draw no warning, and end with exit code 129. */
  async function printed(text, folder) {
    expect(await problemsOf(text, folder)).toEqual([]);
    writeFileSync(join(folder, 'job.sub'), text);
    const PERCH_HOME = mkdtempSync(join(tmpdir(), 'perch-home-'));
    const env = { ...process.env, PERCH_HOME, PATH: testbed.bin + delimiter + process.env.PATH };
    const args = [join(import.meta.dirname, '../../out/cli.js'), 'submit', 'job.sub', '--local', '--wait'];
    const said = await new Promise((resolve) =>
      execFile(process.execPath, args, { cwd: folder, env }, (_, stdout, stderr) => resolve(stdout + stderr)),
    );
    expect(said).toContain('exited with code 129');
    return readFileSync(join(folder, 'job-0.out'), 'utf8');
  }

  test.each([
    [raw`python run.py 'R&D; $5 *'`, job, "hello True ['R&D; $5 *']"],
    [raw`PS> py -3 .\run.py 'it''s "so"'`, job, `hello True ['it\\'s "so"']`],
    ['python -m tool', job, 'hello'],
    ['matlab -batch x', withPrograms(job), '[-batch][x]fit(1) fit'],
    ['abaqus job=x', withPrograms(job), '[job=x][interactive]deck'],
    ['Rscript a.R $(Process)', withPrograms(job), '[a.R][0]source("b.R") b'],
    [raw`cd case$(Process) && python ..\ok.py && ..\a\b\solve -i in.dat`, job, '[]own'],
    ['java -jar app.jar', withPrograms(job), '[-jar][app.jar]jar'],
    ['cmd /c run.bat 1', `requirements = OpSys == "WINDOWS"\n${job}`, '[1]'],
    [raw`cd a; cd b; & '.\solve.exe' -i '.\my wing.dat'`, job, 'wing'],
    [raw`set X=1 && cd /d a && cd b && start "" /wait solve -i "my wing.dat" < ..\..\x.inp`, job, 'wingdeck1'],
    [
      raw`python ok.py $(n) && cd a\b && solve -i "my wing.dat" && python ok.py never`,
      job.replace('queue', 'queue n from (\nR&D *\n)'),
      "['R&D *']wing",
    ],
  ])('pasted: %s', async (typed, before, expected) => {
    const folder = jobFolder(files);
    const { text, script } = await paste(typed, { job: before, folder });
    if (script) writeFileSync(script.path, script.text);
    expect(await printed(text, folder)).toBe(expected);
  });

  test.each([
    'executable = python\narguments = run.py 1',
    'executable = python3\ntransfer_executable = false\narguments = run.py 1',
    'executable = python run.py 1',
    'executable = run.py\narguments = 1',
  ])('written by hand, and mended by the fixes: %j', async (lines) => {
    const folder = jobFolder(files);
    expect(await printed(await mended(`${lines}\n${job}`, folder), folder)).toBe("hello True ['1']");
  });

  const template = (name) => parseTemplate(readFileSync(`resources/templates/${name}.sub`, 'utf8')).text;

  test.each([
    ['2-python', 'run.py', "hello True ['0']"],
    ['3-matlab', 'x.m', '[-singleCompThread][-batch][x(0)]fit(1) fit'],
    ['4-r', 'a.R', '[--vanilla][a.R][0]source("b.R") b'],
  ])('the template %s, with a script of the user’s, moved to Linux by the fixes', async (name, script, expected) => {
    const folder = jobFolder(files);
    const text = edited(withPrograms(template(name)), (doc) => replaceInputs(doc, [script])).replace(
      '"WINDOWS"',
      '"LINUX"',
    );
    expect(await printed(await mended(text, folder), folder)).toBe(expected);
  });

  test('the batch template, with a picked file', async () => {
    const folder = jobFolder({ 'mine.bat': files['run.bat'] });
    const picked = { path: join(folder, 'mine.bat'), head: files['run.bat'] };
    const text = edited(template('1-batch-file'), (doc) =>
      pickProgram(doc, picked, 'windows', { folder, platform: 'linux' }),
    );
    expect(await printed(text, folder)).toBe('[0]');
  });
});
