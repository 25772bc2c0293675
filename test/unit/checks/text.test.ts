import { expect, test } from 'vitest';
import { dismiss } from '../../../core/checks/run.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { applyEdits } from '../../../core/text.ts';
import { diagnose, testRule } from '../../support/checks.ts';

/** Each invalid case is its text and, where there is a fix, the fixed text. */
const table = (rule, valid, invalid) =>
  testRule(rule, {
    valid,
    invalid: invalid.map((each) => (Array.isArray(each) ? { text: each[0], fixed: each[1] } : each)),
  });

table(
  'misspelt-command',
  [
    'out = a\noutput = $(out).txt',
    'memory = 2\nrequest_memory = $INT(memory)',
    'request_licenses = 1',
    'JobPrio = 3',
    'cpus = 2\nif defined cpus\nendif',
    'output_1 = a\narguments = $(output_$(Process))',
  ],
  [
    ['out = a', 'output = a'],
    ['Err = a', 'error = a'],
    ['request_memroy = 2GB', 'request_memory = 2GB'],
    ['request_cpu = 2', 'request_cpus = 2'],
    ['requirments = true', 'requirements = true'],
    ['ProjectName = "wing"', '+ProjectName = "wing"'],
    ['+request_memory = 2048', 'request_memory = 2048'],
    ['request memory = 2GB', 'request_memory = 2GB'],
    ['request-memory = 2GB', 'request_memory = 2GB'],
    ['universe: vanilla', 'universe = vanilla'],
    ['qeueu 5', 'queue 5'],
    ['Queue10', 'queue 10'],
  ],
);
table(
  'unused-line',
  ['a = 1\narguments = $(a)', 'include ifexist : more.inc\nmesh = 1'],
  [['Department = "wings"', '+Department']],
);
table(
  'undefined-macro',
  ['arguments = $(a:1) $(NIL) $$(Memory) $(Cluster) $(Item)\nqueue in (a)', 'arguments = $(later)\nlater = 1'],
  [
    ['output = $(Proces).out\nerror = $(proces).err', '$(Process).out\nerror = $(Process).err'],
    ['arguments = $Fn(mseh)\nqueue mesh in (a)', '$Fn(mesh)'],
    ['arguments = $(Item)\nqueue mesh in (a)', '$(mesh)'],
    { text: 'arguments = $(fromDag)', severity: 'info' },
  ],
);
table(
  'foreign-macro',
  [
    'executable = run.bat\narguments = %TEMP%',
    'arguments = 5% 10% %s_%d %Y%m%d',
    'executable = /bin/sh\narguments = "-c \'echo $HOME\'"',
    'transfer_input_files = https://example.test/a%C3%A9',
  ],
  [
    ['output = ${Process}.out', '$(Process).out'],
    ['arguments = %mesh%\nqueue mesh in (a)', '$(mesh)'],
    ['arguments = $Process', '$(Process)'],
    ['log = $HOME/a.log', '$ENV(HOME)/a.log'],
    ['arguments = %TEMP%'],
  ],
);
table(
  'macro-trap',
  ['seed = $RANDOM_INTEGER(1,9)\narguments = $(seed)'],
  [
    ['Process = 3'],
    ['seed = $RANDOM_INTEGER(1,9)\narguments = $(seed)\noutput = $(seed)'],
    ['m = a\\b.inp\narguments = $Fn(m)'],
  ],
);
table(
  'if-comparison',
  ['if version >= 9.0\nendif'],
  [
    ['a = 1\nif $(a) == 1\nendif', 'condition_2 = $(a) == 1\nif $INT(condition_2)'],
    ['a = x\nif $(a) = x\nendif', '"$(a)" == "x"'],
  ],
);
table(
  'misspelt-value',
  ['universe = Vanilla', 'getenv = PATH', 'should_transfer_files = always'],
  [
    ['universe = vanila', '= vanilla'],
    ['should_transfer_files = on', '= YES'],
    ['when_to_transfer_output = "ON EXIT"', '= ON_EXIT'],
    ['notification = none', '= Never'],
    ['stream_output = flase', '= false'],
  ],
);
table(
  'unquoted-attribute',
  ['+A = "x"', '+A = true', '+A = RequestMemory', '+A = 2 * 60', '+A = NumJobStarts'],
  [
    ['+WantFlocking = yes', '= true'],
    ['+ProjectName = wing', '"wing"'],
    ['+Note = load case 1', '"load case 1"'],
    ["+Group = 'a'", '"a"'],
    ['+Image = /images/a.sif', '"/images/a.sif"'],
  ],
);
table('request-attribute', ['+RequestMemory = 2048'], [['+RequestedBy = "joe"', '+JobRequestedBy']]);
table(
  'size-spelling',
  ['request_memory = 1.5 GB', 'request_memory = 2 * 1024'],
  [
    { text: 'request_memory = 2GiB', fixed: '2GB', severity: 'error' },
    { text: 'request_memory = 1,5G', fixed: '1.5GB', severity: 'warning', submitter: { version: '25.7.2' } },
    ['request_memory = 2.000 MB', '2000MB'],
    ['request_memory = 16 Gb RAM', '16GB\n'],
    ['request_memory = 4,096 MB', '4096MB'],
    ['request_disk = "2 gigs"', '= 2GB'],
  ],
);
table(
  'size-unit',
  ['request_memory = 2048', 'request_disk = 2000000', 'request_disk = 2MB', 'request_memory = 1TB'],
  [
    { text: 'request_disk = 2048', fixed: '2048MB', severity: 'warning' },
    { text: 'request_memory = 8', fixed: '8GB', severity: 'warning' },
    ['request_memory = 4194304', '4096MB'],
    ['request_memory = 4096GB', '4096MB'],
  ],
);
table(
  'quoted-path',
  ['transfer_output_files = ""', "output = bob's.out", 'transfer_input_files = a b, c'],
  [
    ['executable = "C:\\Program Files\\a.exe"', '= C:\\Program Files\\a.exe\n'],
    ['transfer_input_files = "a b", \'c\'', '= a b, c'],
    ['initialdir = "C:\\runs\\"', 'C:\\runs\\$(NIL)'],
    ['folder = "a b"\noutput = $(folder)/out', 'folder = a b'],
  ],
);
table(
  'argument-quotes',
  ['arguments = "a \'b c\'"', 'arguments = \\"a\\"', "arguments = it's"],
  [
    ['arguments = --title "load case 1" -n 10', '"--title \'load case 1\' -n 10"'],
    ['arguments = "a b" "c d"', "\"'a b' 'c d'\""],
    ['arguments = "-t "a b" -n"', '"-t \'a b\' -n"'],
    ["arguments = -t 'a b'", '"-t \'a b\'"'],
    ['arguments = "-n 1', '"-n 1"'],
    ['arguments = "C:\\My Files\\a.dat"', '"\'C:\\My Files\\a.dat\'"'],
  ],
);
table(
  'shell-syntax',
  ['executable = cmd.exe\narguments = /c a > b', 'arguments = "-e \'a > b\'"', 'arguments = x>3 --sep | -n 4'],
  [
    ['arguments = a.inp > a.txt', 'arguments = a.inp\noutput = a.txt'],
    ['arguments = a && b'],
    ['arguments = "a | tee b"'],
  ],
);
table(
  'joined-variables',
  [
    'environment = "PATH=C:\\a;C:\\b; B=2"',
    'environment = A=1;B=2',
    'environment = "DB_CONN=Server=a;User=b"',
    'environment = "A=\'1;B=2\'"',
  ],
  [
    ['environment = "A=4;B=fast"', '"A=4 B=fast"'],
    ['environment = "A=4; B=fast"', '"A=4 B=fast"'],
    ['environment = A=4 B=fast', '"A=4 B=fast"'],
    ['environment = "A = 4 B=x y"', '"A=4 B=\'x y\'"'],
  ],
);
table(
  'pasted-characters',
  ['# “quoted”', 'arguments = Müller’s 1–3', '+Note = "a – “b”"'],
  [
    { text: 'requirements = OpSys == “WINDOWS”', fixed: '"WINDOWS"', severity: 'error' },
    ['arguments = –n 3 —fast “a b”', '"-n 3 --fast \'a b\'"'],
    ['requirements = A &amp;&amp; B &gt; 1', 'A && B > 1'],
    ['request_cpus\u00A0= 2\u200B', 'request_cpus = 2\n'],
  ],
);
table(
  'pasted-lines',
  ['arguments = a \\\n b'],
  [
    ['> log = a\n> > output = b', 'log = a\noutput = b'],
    ['arguments = -a 1\n-b 2', '-a 1 -b 2'],
    ['# a long\ncomment here', '# a long comment here'],
    ['REM note', '# note'],
  ],
);
table(
  'trailing-comment',
  ['arguments = --colour #ff0000 case #2', '+Note = "a # b"', 'output = a#1.txt'],
  [
    ['request_cpus = 2 # cores', '# cores\nrequest_cpus = 2\n'],
    ['arguments = 5 # seconds', '# seconds\narguments = 5\n'],
    ['queue 3 #runs', '#runs\nqueue 3\n'],
  ],
);
table(
  'final-backslash',
  ['arguments = a \\\n  log=b \\\n  c=d', 'requirements = a && \\\n rank == 1'],
  [
    ['initialdir = C:\\runs\\\noutput = a', 'C:\\runs\\$(NIL)\n'],
    ['executable = a\narguments = b \\\r\nqueue', 'b \r\nqueue'],
    ['arguments = a \\\n# why\n b', '# why \\\n b'],
  ],
);
table(
  'set-twice',
  [
    'arguments = a\narguments = $(arguments) b',
    'executable = a\nlog = a\nqueue\nlog = b\nqueue',
    'log = a\nif true\nlog = b\nendif',
  ],
  [
    ['requirements = A\nRequirements = B || C', '(A) && (B || C)'],
    ['log = a\nlog = b'],
    ['arguments = a\nargs = b', 'arguments = a\nexec'],
    ['request_memory = 2GB\n+RequestMemory = 4096'],
  ],
);
table('after-last-queue', ['executable = a\nqueue\n# done'], [['executable = a\nqueue\nlog = a', 'log = a\nqueue\n']]);
table(
  'program-per-queue',
  ['executable = $(a)\nqueue a in (x y)'],
  [['executable = a\nqueue\nexecutable = b\nqueue', 'executable = $(program)\nqueue program in (a, b)']],
);
table(
  'inherited-value',
  ['arguments = "$(a)"\nqueue a from (\nx\n$(NIL)\n)'],
  [
    ['arguments = $(a)\nqueue a from (\nx\n$(NIL)\n)', '"$(a)"'],
    ['executable = a\ntransfer_input_files = a\nqueue\ntransfer_input_files =\nqueue'],
  ],
);
table(
  'row-splitting',
  ['queue a,b from (\n1, "x y"\n)', 'queue a,b,c from (\n1,,3\n)'],
  [
    ['queue a,b from (\n"x y",2\n)'],
    ['queue a in ("x y", z)'],
    ['queue a,b,c from (\n1 , 2 , 3\n)', '1, 2, 3'],
    ['queue a from (\nC:\\a\\\nC:\\b\n)', 'C:\\a\\$(NIL)'],
  ],
);

table(
  'broken-macro',
  [
    'arguments = $(a:$(Process)) $(a_$(Process)) $$([Cpus + 1]) f(process) $$(ProcId)\na = 1',
    'n = 1\noutput = $INT(n)',
  ],
  [
    ['output = run.$(Process.out', 'run.$(Process).out'],
    ['output = run_(Process).out', 'run_$(Process).out'],
    ['output = $[Process].$(Cluster)', '$(Process).$(Cluster)'],
    ['arguments = $( mesh )\nqueue mesh in (a)', '= $(mesh)'],
    ['input = $$(Process).in', '= $(Process).in'],
    ['output = $(Process+1).out', 'number_1 = $(Process) +1\noutput = $INT(number_1).out'],
  ],
);
table(
  'number-spelling',
  [
    'rank = max({1,5})',
    'allowed_job_duration = 2 * 3600',
    'queue a in (1,2,3)',
    'queue a in (0, 5 1, 5)',
    'queue 2 * 5',
  ],
  [
    ['request_cpus = four', '= 4'],
    ['max_retries = 3 times', '= 3\n'],
    ['allowed_execute_duration = 1,5h', '= 5400'],
    ['+MaxRuntime = 1-02:00:00', '= 93600'],
    ['rank = Mips * 1,5', 'Mips * 1.5'],
    ['queue 1,000', 'queue 1000'],
    ['queue = 10', 'queue 10'],
    ['queue dt in (0,5 1,5)', '(0.5 1.5)'],
  ],
);
table(
  'stray-text',
  [
    'arguments = print(1); log = 2;',
    'arguments = =a',
    'output = //server/a',
    'transfer_input_files = a, b,',
    'rank = Mips // speed',
  ],
  [
    ['arguments == -n 4', 'arguments = -n 4'],
    ['output = a.out;', 'a.out\n'],
    ['output = a.out // results', '# results\noutput = a.out\n'],
    ['request_cpus = 4 ; cores', '# cores\nrequest_cpus = 4\n'],
    ['error = a.err Output = a.out', 'a.err\nOutput = a.out'],
  ],
);
table(
  'program-with-arguments',
  ['executable = C:\\Program Files\\My Solver - 2\\solve it.exe', 'executable = python tools/run'],
  [
    ['executable = solve.exe -n 4', 'solve.exe\narguments = -n 4'],
    ['executable = /usr/bin/python3 fit.py', 'python3\ntransfer_executable = false\narguments = "fit.py"'],
    ['executable = python fit.py 1\narguments = 2', ' python3 fit.py 1 2"'],
    ['executable = "C:\\a b\\c.exe" d', '= C:\\a b\\c.exe\narguments = d'],
  ],
);

test('a dismissal silences warnings, and never an error', async () => {
  let text = 'executable = a\nout = a\narguments = a "b"\nqueue\n';
  const found = async () => (await diagnose(text)).map(({ rule }) => rule);
  expect(await found()).toContain('misspelt-command');
  for (const rule of ['misspelt-command', 'argument-quotes'])
    text = applyEdits(text, dismiss(parseDocument(text), rule));
  expect(await found()).not.toContain('misspelt-command');
  expect(await found()).toContain('argument-quotes');
});
