import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { readAds } from '../../core/classad/read-ads.ts';
import { landed } from '../../core/study/plan/late-values.ts';
import { makePlan } from '../../core/study/plan/make-plan.ts';
import { EVENT_LOG } from '../../core/study/plan/plan.ts';
import { renderSubmitFile } from '../../core/study/plan/render.ts';
import { homeOf } from '../../core/study/plan/results.ts';
import { defaultSubmitter, withFacts } from '../../core/submit/world.ts';
import { findFacts } from '../../electron/engine/workspace/facts.ts';
import { worldFor } from '../../electron/engine/workspace/world.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';

const token = '00000000-0000-4000-8000-000000000000';
const condor = (tool, args, cwd) =>
  execFileSync(join(testbed.bin, tool), args, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
const dryRun = (folder, file) =>
  readAds(
    condor('condor_submit', ['-dry-run:cluster=77,full', '-', file], folder)
      .split('\n')
      .filter((line) => !line || /^\w+ ?=/.test(line))
      .join('\n'),
  );

/** Plans job.sub, and lays the plan out beside it as the engine would. */
async function stage(files, options) {
  const folder = jobFolder({ 'run.sh': '#!/bin/sh\n', ...files });
  const world = worldFor(join(folder, 'job.sub'), defaultSubmitter('linux', 'x64', 'alice'));
  const { plan, diagnostics } = await withFacts(
    world,
    (known) => makePlan(files['job.sub'], known, options),
    findFacts,
  );
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  const root = join(jobFolder(), 'a röot');
  for (const staged of ['', ...plan.folders.map(([folder]) => folder)]) {
    mkdirSync(join(root, staged));
    chmodSync(join(root, staged), 0o777);
  }
  for (const { from, to } of plan.uploads) copyFileSync(from, join(root, to));
  writeFileSync(join(root, 'sent.sub'), renderSubmitFile(plan, { root, token }));
  return { folder, root, plan };
}

/** Runs the staged jobs, and gives what came back as text by its destination. */
async function results(files) {
  const { folder, root, plan } = await stage(files);
  const cluster = Number.parseInt(condor('condor_submit', ['-terse', join(root, 'sent.sub')], root));
  const events = () => readFileSync(join(root, EVENT_LOG), 'utf8');
  try {
    await vi.waitUntil(() => events().match(/^0(05|12) /gm)?.length === plan.jobs.length, { timeout: 200_000 });
    expect(events().match(/^012 .*\n.*/m)?.[0]).toBeUndefined();
  } catch (error) {
    condor('condor_rm', [String(cluster)]);
    throw error;
  }
  const found = {};
  for (const staged of readdirSync(root, { recursive: true }).filter((name) => statSync(join(root, name)).isFile())) {
    for (const job of plan.jobs) {
      const home = homeOf(landed(job, { cluster, root }), staged, 'linux');
      if (home) found[relative(folder, home.to)] = readFileSync(join(root, staged), 'utf8');
    }
  }
  return { cluster, found };
}

const compared = /^(?:Args|Arguments|Environment|Request\w+|Rank|JobPrio|OnExitRemove|Requirements|Mine\w*)$/i;
const essentials = (ad) =>
  Object.fromEntries(
    Object.entries(ad.toRecord()).filter(([name, text]) => compared.test(name) && text !== 'undefined'),
  );

const start = 'executable = run.sh\nshould_transfer_files = YES\n';

describe.skipIf(noPool)('the file that is sent', () => {
  test.each(
    Object.entries({
      'quotes, commas and backslashes': String.raw`arguments = "--title 'load,  case $(Process)' ""q"" C:\in\$(NIL) 'é ü' #x"
environment = "A=$(Process) B='2, 3' P=C:\a;C:\b"
queue 3`,
      'old-style arguments from rows': 'arguments = $(a) \\"$(b)\\"\nqueue a,b from (\n1 two words, more\n2 x\n)',
      'the cluster number': 'arguments = $(Cluster).$(Process) $(JobId)\n+MineCluster = $(ClusterId) + 1\nqueue 2',
      'sums with the cluster number': `seed = $(Cluster) * 10 + $(Process)\npadded = $INT(seed,%06d)\npick = $(Cluster) % 2
arguments = $INT(seed) $SUBSTR(padded,-4,3) $REAL(seed,%.1f) $CHOICE(pick,a,b) 0.31987654321 $$(Cluster) a$(DOLLAR)$(Cluster)\nqueue 3`,
      'two programs': 'arguments = $(Cluster).$(Process)\nqueue 2\nexecutable = ./run.sh\n+MineLate = 1\nqueue 2',
      'dollars and $$()': 'arguments = $$(OpSys) $$([1 + $(Step)]) $(DOLLAR)(x) a$ b $$ c$, $HOME\nqueue 2',
      requests: `request_memory = $(m)\nrequest_cpus = $INT(c)\nc = $(Row) + 1\nrequest_disk = 2 GB\nrequest_Matlab = $(Row) + 1
rank = KFlops * $(Row)\nmax_retries = 2\nqueue m in (512, 1.5G)`,
      'several queue statements': 'arguments = a\nqueue\narguments = b c\n+MineLate = "x y"\npriority = 5\nqueue 2',
      'a command as a queue variable': 'queue arguments from (\n-x 1, 2\n-y )\n)',
    }),
  )('gives the same jobs as the original: %s', async (_name, text) => {
    const { folder, root, plan } = await stage({ 'job.sub': `${start}${text}\n` });
    const original = dryRun(folder, 'job.sub');
    expect(original).toHaveLength(plan.jobs.length);
    expect(dryRun(root, 'sent.sub').map(essentials)).toEqual(original.map(essentials));
  });

  test('keeps any text in a row', async () => {
    const piece = fc.constantFrom(...'a é,\t#)(\\$=@;', '$(x)', '$ENV(A)', '$$(Y)', '$$');
    const texts = fc.sample(fc.array(piece, { maxLength: 6 }), { seed: 1, numRuns: 400 }).map((each) => each.join(''));
    const { root, plan } = await stage({ 'job.sub': `${start}queue` });
    const jobs = texts.map((text, index) => ({ index, values: { 'MY.Mine': `"${text}|"`, other: text } }));
    writeFileSync(join(root, 'sent.sub'), renderSubmitFile({ commands: plan.commands, jobs }, { root, token }));
    expect(dryRun(root, 'sent.sub').map((ad) => ad.text('Mine'))).toEqual(texts.map((text) => `"${text}|"`));
  });

  test('keeps each job its own number when only some are sent', async () => {
    const files = {
      'job.sub': `${start}arguments = $(Process) $(v) $$([ProcId+1])\n+Mine = MY.ProcId * 2 + size("ProcId")\nqueue v in (a b c d)`,
    };
    const { root } = await stage(files, { jobs: [1, 3] });
    const sent = dryRun(root, 'sent.sub').map((ad) =>
      ['Args', 'Mine', 'PerchJob', 'PerchToken'].map((name) => ad.text(name)),
    );
    expect(sent).toEqual([
      ['"1 b $$([1+1])"', '1 * 2 + size("ProcId")', '1', `"${token}"`],
      ['"3 d $$([3+1])"', '3 * 2 + size("ProcId")', '3', `"${token}"`],
    ]);
  });
});

describe.skipIf(noPool).concurrent('on the pool', () => {
  const lister = '#!/bin/sh\nfind . -type f ! -name ".*" ! -name "_condor*" | LC_ALL=C sort\n';
  const listing = (...names) => names.map((name) => `./${name}\n`).join('');

  test('a folder per job is sent, and results return to it', async () => {
    const { cluster, found } = await results({
      'Solve it.sh': `${lister}cat >&2; mkdir -p res/deep; echo $1 > "res/deep/a, b.txt"; echo m > mesh-$1.txt`,
      'cäse 0/a, b.dat': '',
      'cäse 0/sub/x': '',
      'cäse 1/c.dat': '',
      'Shared/lib/y': '',
      'Shared/Table.CSV': '',
      'Shared/std, in': 'typed',
      'job.sub': String.raw`executable = solve IT.sh
arguments = $(Cluster)
initialdir = cäse $(Process)
input = ..\shared\std, in
transfer_input_files = ./, ..\shared\lib, ..\shared\table.csv
transfer_output_files = ./
transfer_output_remaps = "mesh-$(Cluster).txt = ..\meshes\$(Process).txt"
output = logs\$(Cluster).out
error = err
log = ..\solve.log
queue 2`,
    });
    const common = ['solve IT.sh', 'std, in'];
    expect(found).toMatchObject({
      [`cäse 0/logs/${cluster}.out`]: listing('a, b.dat', 'lib/y', ...common, 'sub/x', 'table.csv'),
      [`cäse 1/logs/${cluster}.out`]: listing('c.dat', 'lib/y', ...common, 'table.csv'),
      'cäse 0/err': 'typed',
      ...Object.fromEntries([0, 1].flatMap((job) => ['lib/y', 'table.csv'].map((name) => [`cäse ${job}/${name}`, '']))),
      'cäse 1/err': 'typed',
      'cäse 0/res/deep/a, b.txt': `${cluster}\n`,
      'cäse 1/res/deep/a, b.txt': `${cluster}\n`,
      'meshes/0.txt': 'm\n',
      'meshes/1.txt': 'm\n',
      'solve.log': expect.stringMatching(/^005 [^]*^005 /m),
    });
  });

  test('preserve_relative_paths keeps folders both ways', async () => {
    const { found } = await results({
      'run.sh': `${lister}mkdir o; echo r > o/r.txt`,
      'in1/p.txt': '',
      'in2/p.txt': '',
      'd/e/f/g': '',
      'top.txt': '',
      'job.sub': String.raw`${start}preserve_relative_paths = true
transfer_input_files = in1\p.txt, in2/p.txt, d/e/, top.txt
transfer_output_files = o\r.txt
output = out
queue`,
    });
    expect(found).toEqual({ out: listing('d/e/f/g', 'in1/p.txt', 'in2/p.txt', 'run.sh', 'top.txt'), 'o/r.txt': 'r\n' });
  });

  test('each platform gets its own program', async () => {
    const { found } = await results({
      'bin/solve.linux_x86_64': '#!/bin/sh\necho for Linux, "$1"',
      'bin/solve.WINDOWS_X86_64': '#!/bin/sh\necho for Windows, "$1"',
      'job.sub': `executable = bin/solve.$$(OpSys)_$$(Arch)
arguments = "'$(os), $(DOLLAR)(x)'"
requirements = OpSys == "$(os)" && Arch == "X86_64"
transfer_output_files = ./
output = $(os).txt
queue os in (LINUX WINDOWS)`,
    });
    expect(found).toMatchObject({
      'LINUX.txt': 'for Linux, LINUX, $(x)\n',
      'WINDOWS.txt': 'for Windows, WINDOWS, $(x)\n',
    });
  });

  test('late materialization changes no value', async () => {
    const { cluster, found } = await results({
      'run.sh': '#!/bin/sh\nprintf "%s|" "$@"',
      'job.sub': `${start}arguments = "'$(v),  $(DOLLAR)(x)' $(Cluster)"\noutput = $(v)\nmax_materialize = 2\nqueue v in (a b)`,
    });
    expect(found).toEqual({ a: `a,  $(x)|${cluster}|`, b: `b,  $(x)|${cluster}|` });
  });

  test('./ brings neither the job’s /tmp nor HTCondor’s own files', async () => {
    const { found } = await results({
      'run.sh':
        '#!/bin/sh\nmkdir .condor_creds; for f in /tmp/a /var/tmp/b var/c .condor_creds/t alice.cc r; do echo 1 >$f; done; cat tmp/a var/tmp/b >r',
      'job.sub': `${start}transfer_output_files = ./\nqueue`,
    });
    expect(Object.keys(found).sort()).toEqual(['r', 'run.sh', 'var/c']);
    expect(found.r).toBe('1\n1\n');
  });

  test('each program has a cluster of its own', async () => {
    const { found } = await results({
      'a.sh': '#!/bin/sh\necho a $1',
      'b.sh': '#!/bin/sh\necho b $1',
      'job.sub':
        'arguments = $(Process)\noutput = $(executable).out\nexecutable = a.sh\nqueue\nexecutable = b.sh\nqueue',
    });
    expect(found).toEqual({ 'a.sh.out': 'a 0\n', 'b.sh.out': 'b 0\n' });
  });

  test('an installed program runs, with both streams in one file', async () => {
    const { found } = await results({
      'job.sub': `executable = /bin/echo\ntransfer_executable = false\narguments = hi\noutput = o.txt\nerror = o.txt\nqueue`,
    });
    expect(found).toEqual({ 'o.txt': 'hi\n' });
  });
});
