import { testRule } from '../../support/checks.ts';

const onWindows = (lines) => `requirements = OpSys == "WINDOWS"\n${lines}`;
const submitter = { opSys: 'WINDOWS' };
const script = (text) => ({ text: 'executable = a.sh', files: { 'a.sh': text } });

testRule('script-on-windows', {
  valid: ['executable = a.py', onWindows('executable = a.bat')],
  invalid: [
    { text: onWindows('executable = a.py\narguments = 1'), fixed: 'arguments = "a.py 1"' },
    { text: 'executable = a.PS1', submitter, fixed: 'powershell.exe' },
    { text: 'executable = a.pl\nrequirements = OpSysMajorVer > 5', submitter, severity: 'info' },
    { text: onWindows('shell = dir'), submitter: { version: '25.7.2' }, says: '/bin/sh' },
  ],
});

testRule('program-for-other-system', {
  valid: [
    'executable = a.exe',
    { text: 'executable = a.exe\nrequirements = OpSys == "LINUX"', files: { 'a.exe': '\x7FELF' } },
    onWindows('executable = a.bat'),
  ],
  invalid: [
    { text: 'executable = a.bat\nrequirements = OpSys == "LINUX"', fixed: '"WINDOWS"' },
    { text: 'executable = a.exe\nrequirements = OpSys == "LINUX"', severity: 'info' },
    { text: 'executable = a.bat\nuniverse = docker\ndocker_image = debian', severity: 'warning' },
    { text: 'executable = a.exe', files: { 'a.exe': 'MZ\0' } },
    { text: onWindows('executable = a'), files: { a: '\x7FELF' }, says: 'is for Linux' },
  ],
});

testRule('script-start', {
  valid: [script('#!/bin/sh\n'), script('\x7FELF\0')],
  invalid: [
    { ...script('\uFEFF#!/bin/sh\n'), says: 'byte order mark' },
    { ...script('#!/bin/sh\r\n'), severity: 'error', says: 'line ends' },
    { ...script('\n#!/bin/sh\n'), says: 'no #! line' },
    {
      ...script('#!/bin/sh\r\n'),
      text: 'executable = a.sh\nrequirements = OpSys == "LINUX"',
      submitter,
      says: 'line ends',
    },
  ],
});

testRule('installed-program-sent', {
  valid: ['executable = C:\\Work\\a.exe'],
  invalid: [{ text: 'executable = C:\\Program Files\\Solver\\a.exe', fixed: 'transfer_executable = false' }],
});

testRule('run-as-owner', {
  valid: ['run_as_owner = true', onWindows('run_as_owner = false')],
  invalid: [
    { text: onWindows('run_as_owner = true'), severity: 'info' },
    { text: 'run_as_owner = true', submitter, severity: 'error', says: 'no password store' },
  ],
});

testRule('user-profile', {
  valid: [
    'executable = matlab',
    onWindows('executable = a.exe'),
    { text: onWindows('executable = a.bat'), files: { 'a.bat': 'a.exe' } },
  ],
  invalid: [
    { text: onWindows('executable = a.bat'), fixed: 'load_profile = true' },
    { text: onWindows('executable = a.bat'), files: { 'a.bat': 'copy a %APPDATA%' }, says: 'APPDATA' },
    { text: onWindows('run_as_owner = true\nload_profile = true'), severity: 'warning' },
  ],
});

testRule('network-drive', {
  valid: ['log = D:\\study\\a.log'],
  invalid: [
    { text: 'log = P:\\study\\a.log', says: 'P:' },
    { text: 'output = \\\\files\\study\\a.out', says: 'network share' },
  ],
});

testRule('local-path', {
  valid: ['arguments = C:\\Solver\\lib https://example.test/a', 'arguments = \\\\files\\a\\b\nrun_as_owner = true'],
  invalid: [
    { text: 'arguments = --in=C:\\Users\\alice\\a.inp', says: 'Send a.inp' },
    { text: 'arguments = -i D:\\Projects\\a.inp', says: 'Send a.inp' },
    { text: 'arguments = /home/bob/a.inp\nshould_transfer_files = YES' },
    { text: 'executable = C:\\Users\\bob\\python.exe\ntransfer_executable = false', says: 'your own folder' },
    { text: 'environment = "DATA=P:\\data"', says: 'drive P:' },
    { text: 'arguments = /runs/wing/a.inp\nshould_transfer_files = YES' },
  ],
});

testRule('windows-arguments', {
  valid: [
    `arguments = "a '' b"`,
    onWindows('executable = a.exe\narguments = R&D'),
    onWindows(`executable = a.bat\narguments = R^&D`),
  ],
  invalid: [
    { text: onWindows(`arguments = "a '' b"`), says: 'Argument 2 is empty' },
    { text: onWindows('executable = a.bat\narguments = $(n)\nqueue n in (a, R&D)'), says: 'In job 1' },
  ],
});

testRule('environment-separator', {
  valid: ['environment = A=1;B=2', { text: 'environment = P=C:\\a;C:\\b|B=2', submitter }],
  invalid: [
    { text: 'environment = A=1|B=2', fixed: '"A=1 B=2"' },
    { text: 'environment = A=1;B=2', submitter, fixed: '"A=1 B=2"' },
    { text: 'environment = P=C:\\a;C:\\b', fixed: '"P=C:\\a;C:\\b"', severity: 'error' },
  ],
});
