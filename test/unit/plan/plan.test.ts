import { describe, expect, test } from 'vitest';
import { landed } from '../../../core/study/plan/late-values.ts';
import { makePlan, planDiagnostics } from '../../../core/study/plan/make-plan.ts';
import { renderSubmitFile } from '../../../core/study/plan/render.ts';
import { homeOf } from '../../../core/study/plan/results.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { expandSubmit } from '../../../core/submit/jobs/expand.ts';
import { withFacts } from '../../../core/submit/world.ts';
import { diskOf, worldOf } from '../../support/world.ts';

const raw = String.raw;

async function planned(platform, text, files, options) {
  const world = worldOf(platform);
  const { plan, diagnostics } = await withFacts(world, (known) => makePlan(text, known, options), diskOf(world, files));
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  return { ...plan, errors, diagnostics, sent: Object.fromEntries(plan.uploads.map(({ to, from }) => [to, from])) };
}

/** The jobs of the sent file, as cluster 12. */
function sentJobs(plan, version, root = '/home/al ice/p') {
  const text = renderSubmitFile(plan, { root, token: 't' });
  const world = { ...worldOf('linux', version), fileName: `${root}/job.sub` };
  const { count, job } = expandSubmit(parseDocument(text), world, { cluster: '12' });
  return Array.from({ length: count }, (_, index) => job(index));
}

describe('from Windows', () => {
  const text = raw`executable = BIN\Solve.exe
arguments = "'case $(Process), run $(Cluster)'"
initialdir = Case-$(Process)
transfer_input_files = .\, D:\Data\MESH.dat, \\files\eng\lib, https://example.test/a.zip
transfer_output_remaps = "r-$(Cluster).csv = ..\all\$(Process).csv; plots = E:\plots; big = s3://bucket/big"
output = logs\$(Cluster).out
error = LOGS\$(Cluster).out
log = ..\solve.log
queue 2`;
  const files = [
    raw`bin\solve.exe`,
    raw`case-0\a, b.txt`,
    raw`case-1\b`,
    raw`D:\Data\mesh.dat`,
    raw`\\files\eng\lib\x`,
  ];

  test('shared inputs are sent once, under their names as written', async () => {
    const { sent, errors, uploads } = await planned('win32', text, files);
    expect(errors).toEqual([]);
    expect(sent).toEqual({
      'in/0/Solve.exe': raw`C:\Work\wing\bin\solve.exe`,
      'in/1/a, b.txt': raw`C:\Work\wing\case-0\a, b.txt`,
      'in/2/MESH.dat': raw`D:\Data\mesh.dat`,
      'in/3/lib/x': raw`\\files\eng\lib\x`,
      'in/4/b': raw`C:\Work\wing\case-1\b`,
    });
    expect(uploads.filter(({ program }) => program).map(({ to }) => to)).toEqual(['in/0/Solve.exe']);
  });

  test.each(['23.9.6', '25.7.2'])('HTCondor %s is given relative paths', async (version) => {
    const job = sentJobs(await planned('win32', text, files), version)[1];
    const expected = {
      executable: 'in/0/Solve.exe',
      arguments: `"'case 1, run 12'"`,
      initialdir: 'out/1/.perch-',
      transfer_input_files: '../../../in/4/,../../../in/2/MESH.dat,../../../in/3/,https://example.test/a.zip',
      transfer_output_remaps: '"r-12.csv=../all/1.csv;plots=../../../out/1-0/plots;big=s3://bucket/big"',
      output: 'logs/12.out',
      error: 'logs/12.out',
      log: '../../../logs/0',
      dagman_log: '/home/al ice/p/events.log',
      should_transfer_files: 'YES',
      batch_name: 'wing.sub',
    };
    expect(Object.fromEntries(Object.keys(expected).map((name) => [name, job.value(name)]))).toEqual(expected);
  });

  test('the sent file names no folder of the user’s', async () => {
    const sent = renderSubmitFile(await planned('win32', text, files), { root: 'C:/Users/José/.perch-1', token: 't' });
    expect(sent).not.toMatch(/José|\b[A-Z]:|\\/);
  });

  test('results land only where the file says', async () => {
    const job = landed((await planned('win32', text, files)).jobs[1], { cluster: 12, root: '' });
    const home = (staged) => homeOf(job, staged, 'win32')?.to;
    const place = (name) => home(`${job.mirror}/${name}`);
    expect(home(job.stdout)).toBe(raw`C:\Work\wing\case-1\logs\12.out`);
    expect(home('logs/0')).toBe(raw`C:\Work\wing\solve.log`);
    expect(home('out/1/all/1.csv')).toBe(raw`C:\Work\wing\all\1.csv`);
    expect(home('out/1-0/plots/p/1.png')).toBe(raw`E:\plots\p\1.png`);
    expect(home('out/0/x')).toBeUndefined();
    expect(place('res/a.txt')).toBe(raw`C:\Work\wing\case-1\res\a.txt`);
    expect(place(raw`..\..\x`)).toBe(raw`C:\Work\wing\case-1\_\_\x`);
    expect(place('nul.txt')).toBe(raw`C:\Work\wing\case-1\nul_.txt`);
    expect(place('12:30.txt')).toBe(raw`C:\Work\wing\case-1\12_30.txt`);
    // As a Windows machine returns them to a Linux access point.
    expect(place(raw`results\deep\a.csv`)).toBe(raw`C:\Work\wing\case-1\results\deep\a.csv`);
    expect(place(raw`plots\p\1.png`)).toBe(raw`E:\plots\p\1.png`);
  });

  test('a path from / is the Linux access point’s, and NUL is its /dev/null', async () => {
    const lines = `executable = run\ncontainer_image = /software/x.sif\ntransfer_input_files = /data/m.dat, p
transfer_output_remaps = "a = /home/u/out; b = NUL"\noutput = /home/u/o.txt\nerror = NUL\nlog = nul\nqueue`;
    const { commands, errors, sent, jobs } = await planned('win32', lines, ['run', 'p']);
    expect([errors, Object.keys(sent), jobs[0].places.length]).toEqual([[], ['in/0/run', 'in/0/p'], 1]);
    expect(commands).toMatchObject({
      container_image: '/software/x.sif',
      transfer_input_files: '/data/m.dat,../../in/0/p',
      transfer_output_remaps: '"a=/home/u/out;b=/dev/null"',
      output: '/home/u/o.txt',
    });
    expect([commands.error, commands.log]).toEqual([undefined, undefined]);
  });

  test('for a Windows scheduler, /dev/null is NUL and a folder in place is named from the root', async () => {
    const world = worldOf('win32');
    world.submitter = { ...world.submitter, opSys: 'WINDOWS' };
    const options = { localRoot: 'C:/Work/wing/.perch-1' };
    const plan = (lines) =>
      withFacts(
        world,
        (known) => makePlan(`executable = run\n${lines}\nqueue`, known, options),
        diskOf(world, ['run']),
      );
    expect((await plan('transfer_output_remaps = "a=/dev/null"')).plan.commands.transfer_output_remaps).toBe('"a=NUL"');
    expect((await plan('should_transfer_files = NO')).plan.commands).toMatchObject({
      initialdir: '..',
      executable: raw`..\run`,
    });
  });

  test('an installed program is left as written', async () => {
    const program = raw`C:\Program Files\Solver\solve.exe`;
    const { commands, uploads } = await planned(
      'win32',
      `executable = ${program}\ntransfer_executable = false\nqueue`,
      [],
    );
    expect([commands.executable, uploads]).toEqual([program, []]);
  });
});

describe('a plan', () => {
  const linux = (lines, files = [], options) =>
    planned('linux', `executable = run\n${lines}\nqueue`, ['run', ...files], options);

  test('takes a folder that holds a copy of the program, and says that the program wins', async () => {
    const { errors, diagnostics } = await linux('transfer_input_files = a/', ['a/run']);
    expect([errors, diagnostics]).toMatchObject([
      [],
      [{ rule: 'input-layers', message: expect.stringMatching(/gets the program/) }],
    ]);
  });

  test.each([
    ['transfer_input_files = a/p, b/p', ['a/p', 'b/p'], /a\/p and .*b\/p would both arrive .* as "p"/],
    ['transfer_input_files = a/p, b/', ['a/p', 'b/P'], /"p" and "P", which are one name on Windows/],
    ['transfer_input_files = a/', ['a/p', 'a/P'], /one name on Windows/],
    ['transfer_input_files = a/run', ['a/run'], /as "run"/],
    ['transfer_input_files = p, https://example.test/p', ['p'], /as "p"/],
    ['transfer_input_files = gone', [], /gone does not exist/],
    ['initialdir = gone', [], /folder .*gone does not exist/],
    ['input = a', ['a/p'], /is a folder/],
    ['output = $(name_$(Cluster))', [], /uses the cluster number/],
  ])('refuses %s', async (lines, files, message) => {
    expect((await linux(lines, files)).errors).toMatchObject([{ line: 2, message: expect.stringMatching(message) }]);
  });

  test.each([
    ['transfer_input_files = ./, p, p', ['p']],
    ['transfer_input_files = a/lib, b/lib', ['a/lib/x', 'b/lib/y']],
    ['transfer_input_files = defaults/, a/p', ['defaults/p', 'a/p']],
    ['transfer_input_files = a/p, b/p\npreserve_relative_paths = true', ['a/p', 'b/p']],
  ])('accepts %s', async (lines, files) => expect((await linux(lines, files)).errors).toEqual([]));

  test('leaves out earlier results, and sends a set-aside original in its place', async () => {
    const sourceOf = (path) => (/\/(old|named)/.test(path) ? undefined : path.replace('case/mesh', 'aside/mesh'));
    const files = ['case/mesh', 'case/old.txt', 'case/old/x', 'aside/mesh', 'named'];
    const { sent } = await linux('transfer_input_files = case/, named', files, { sourceOf });
    expect(sent).toEqual({
      'in/0/run': '/runs/wing/run',
      'in/1/mesh': '/runs/wing/aside/mesh',
      'in/0/named': '/runs/wing/named',
    });
  });

  test('lists the files that the same jobs share as one entry, in their place among folders', async () => {
    const shared = Array.from({ length: 20 }, (_, n) => `m${n}`);
    const text = `executable = run\ninitialdir = $(c)\ntransfer_input_files = own, ${shared.map((name) => `../${name}`)}, extra/\nqueue c in (a b)`;
    const { jobs, uploads } = await planned('linux', text, [
      'run',
      ...shared,
      'a/own',
      'b/own',
      'a/extra/m1',
      'b/extra/x',
    ]);
    expect(jobs.map(({ values }) => values.transfer_input_files.replaceAll('../../', ''))).toEqual([
      'in/2/own,in/0/,in/3/',
      'in/4/own,in/0/,in/5/',
    ]);
    expect(uploads.filter(({ to }) => to.startsWith('in/0/'))).toHaveLength(20);
  });

  test('over SSH, getenv takes the variables that it names from this computer, but not all of them', async () => {
    const remote = { mappings: [], environment: { LM_LICENSE: '27000@a b', LM_OWN: '1', PATH: 'C:', SECRET: 's' } };
    const sent = async (getenv) =>
      (await linux(`environment = "LM_OWN=2"\ngetenv = ${getenv}`, [], { remote })).commands.environment;
    expect(await sent('lm_*, PATH')).toBe(`"LM_LICENSE='27000@a b' LM_OWN=2"`);
    for (const all of ['true', '*', '!PATH']) expect(await sent(all)).toBe('"LM_OWN=2"');
  });

  test('sends a proxy and plugins, and never brings the proxy home', async () => {
    const lines = 'x509userproxy = k/proxy\ntransfer_plugins = a,b = p.py\ntransfer_output_files = ./';
    const { commands, jobs } = await linux(lines, ['k/proxy', 'p.py']);
    expect(commands).toMatchObject({ x509userproxy: '../../in/1/proxy', transfer_plugins: 'a,b=../../in/0/p.py' });
    expect(homeOf(jobs[0], 'out/0/proxy', 'linux')).toBeUndefined();
  });

  test('moves nothing on shared storage', async () => {
    const { commands, uploads, folders } = await linux('should_transfer_files = NO\ninitialdir = a\noutput = o', [
      'a/p',
    ]);
    expect(commands).toMatchObject({ executable: '/runs/wing/run', initialdir: '/runs/wing/a', output: 'o' });
    expect([uploads, folders]).toEqual([[], []]);
  });

  test('sends a container image, unless the machine fetches it', async () => {
    const [job] = sentJobs(await linux('container_image = i/os.sif', ['i/os.sif']));
    expect(job.value('container_image')).toBe('../../in/1/os.sif');
    expect((await linux('container_image = docker://debian')).commands.container_image).toBe('docker://debian');
  });

  test('takes a root with a comma, unless HTCondor would split it', async () => {
    const plain = await linux('transfer_input_files = p', ['p']);
    expect(sentJobs(plain, undefined, '/a, b')[0].value('initialdir')).toBe('out/0');
    const preserving = await linux('transfer_input_files = p\npreserve_relative_paths = true', ['p']);
    expect(() => sentJobs(preserving, undefined, '/a, b')).toThrow(/because of the comma/);
  });
});

describe('one program per platform', () => {
  const files = ['s.linux_x86_64', 's.WINDOWS_X86_64', 's.LINUX_X86_64.bak'];
  const textWith = (requirements) => `executable = s.$$(OpSys)_$$(Arch)\nrequirements = ${requirements}\nqueue`;

  test('every variant is sent, named as machines spell it', async () => {
    const { sent, errors } = await planned('linux', textWith('OpSys == "LINUX" || OpSys == "WINDOWS"'), files);
    expect([Object.keys(sent), errors]).toEqual([['in/0/s.LINUX_X86_64', 'in/0/s.WINDOWS_X86_64'], []]);
  });

  test.each([
    ['(OpSys == "LINUX" || OpSys == "macOS") && HasSolver =?= true', 's.macOS_X86_64'],
    ['OpSysAndVer == "WINDOWS1000" && Arch == "INTEL"', 's.WINDOWS_INTEL'],
    ['(OpSys == "LINUX" && Arch == "aarch64") || (OpSys == "WINDOWS" && Arch == "X86_64")', 's.LINUX_aarch64'],
  ])('the window is told what %s lacks', async (requirements, name) => {
    const world = worldOf('linux');
    const check = (known) => planDiagnostics(textWith(requirements), known, 10);
    const { diagnostics } = await withFacts(world, check, diskOf(world, files));
    expect(diagnostics).toMatchObject([
      { rule: 'missing-variant', message: expect.stringContaining(`need ${name}, which`) },
    ]);
  });
});
