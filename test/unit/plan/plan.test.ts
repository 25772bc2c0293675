import { describe, expect, test } from 'vitest';
import { makePlan, planDiagnostics } from '../../../core/plan/make-plan.ts';
import { renderSubmitFile } from '../../../core/plan/render.ts';
import { destinationOf, returnedFile } from '../../../core/plan/results.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { expandSubmit } from '../../../core/submit/expand.ts';
import { withFacts } from '../../../core/submit/facts-loop.ts';
import { diskOf, worldOf } from '../../support/world.ts';

const raw = String.raw;

async function planned(platform, text, files, options) {
  const world = worldOf(platform);
  const { plan, diagnostics } = await withFacts(world, (known) => makePlan(text, known, options), diskOf(world, files));
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  return { ...plan, errors, sent: Object.fromEntries(plan.uploads.map(({ to, from }) => [to, from])) };
}

/** The jobs of the sent file, as cluster 12. */
function sentJobs(plan, version, root = '/home/al ice/p') {
  const text = renderSubmitFile(plan, { root, token: 't' });
  const { count, job } = expandSubmit(parseDocument(text), worldOf('linux', version), { cluster: '12' });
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

  test.each(['23.9.6', '25.7.2'])('HTCondor %s is given only paths of the access point', async (version) => {
    const job = sentJobs(await planned('win32', text, files), version)[1];
    const expected = {
      executable: '/home/al ice/p/in/0/Solve.exe',
      arguments: `"'case 1, run 12'"`,
      initialdir: '/home/al ice/p/out/1',
      transfer_input_files: '../../in/4/,../../in/2/MESH.dat,../../in/3/,https://example.test/a.zip',
      transfer_output_remaps: '"big=s3://bucket/big"',
      output: '../../streams/1.stdout',
      error: '../../streams/1.stdout',
      log: '/home/al ice/p/logs/0.log',
      dagman_log: '/home/al ice/p/events.log',
      should_transfer_files: 'YES',
      batch_name: 'wing.sub',
    };
    expect(Object.fromEntries(Object.keys(expected).map((name) => [name, job.value(name)]))).toEqual(expected);
  });

  test('results land only where the file says', async () => {
    const job = (await planned('win32', text, files)).jobs[1];
    const place = (name) => returnedFile(job, name, { cluster: 12, platform: 'win32' })?.to;
    expect(destinationOf(job.stdout, 12)).toBe(raw`C:\Work\wing\case-1\logs\12.out`);
    expect(destinationOf(job.log, 12)).toBe(raw`C:\Work\wing\solve.log`);
    expect(place('res/a.txt')).toBe(raw`C:\Work\wing\case-1\res\a.txt`);
    expect(place('r-12.csv')).toBe(raw`C:\Work\wing\all\1.csv`);
    expect(place('plots/p/1.png')).toBe(raw`E:\plots\p\1.png`);
    expect(place('Solve.exe')).toBeUndefined();
    expect(place(raw`..\..\x`)).toBe(raw`C:\Work\wing\case-1\.._.._x`);
    expect(place('nul.txt')).toBe(raw`C:\Work\wing\case-1\nul_.txt`);
    expect(place('12:30.txt')).toBe(raw`C:\Work\wing\case-1\12_30.txt`);
    expect(returnedFile(job, 'lib/x', { cluster: 12, platform: 'win32' }).sentAs).toContain('in/3/lib/x');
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

  test.each([
    ['transfer_input_files = a/p, b/p', ['a/p', 'b/p'], /a\/p and .*b\/p would both arrive .* as "p"/],
    ['transfer_input_files = a/p, b/', ['a/p', 'b/P'], /"p" and "P", which are one name on Windows/],
    ['transfer_input_files = a/', ['a/p', 'a/P'], /one name on Windows/],
    ['transfer_input_files = a/lib, b/lib', ['a/lib/x', 'b/lib/x'], /as "lib\/x"/],
    ['transfer_input_files = a/run', ['a/run'], /as "run"/],
    ['transfer_input_files = p, https://example.test/p', ['p'], /as "p"/],
    ['transfer_input_files = gone', [], /gone does not exist/],
    ['initialdir = gone', [], /folder .*gone does not exist/],
    ['input = a', ['a/p'], /is a folder/],
    ['output = $INT(Cluster,%05d)', [], /calculates with the cluster number/],
    ['universe = local\ntransfer_input_files = p', ['p'], /sends no input files/],
  ])('refuses %s', async (lines, files, message) => {
    expect((await linux(lines, files)).errors).toMatchObject([{ line: 2, message: expect.stringMatching(message) }]);
  });

  test.each([
    ['transfer_input_files = ./, p, p', ['p']],
    ['transfer_input_files = a/lib, b/lib', ['a/lib/x', 'b/lib/y']],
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

  test('moves nothing on shared storage', async () => {
    const { commands, uploads, folders } = await linux('should_transfer_files = NO\ninitialdir = a\noutput = o', [
      'a/p',
    ]);
    expect(commands).toMatchObject({ executable: '/runs/wing/run', initialdir: '/runs/wing/a', output: 'o' });
    expect([uploads, folders]).toEqual([[], []]);
  });

  test('sends a container image, unless the machine fetches it', async () => {
    const [job] = sentJobs(await linux('container_image = i/os.sif', ['i/os.sif']));
    expect(job.value('container_image')).toBe('/home/al ice/p/in/1/os.sif');
    expect((await linux('container_image = docker://debian')).commands.container_image).toBe('docker://debian');
  });

  test('takes a root with a comma, unless HTCondor would split it', async () => {
    const plain = await linux('transfer_input_files = p', ['p']);
    expect(sentJobs(plain, undefined, '/a, b')[0].value('initialdir')).toBe('/a, b/out/0');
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
