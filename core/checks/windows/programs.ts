// Programs that the machine's operating system cannot start.
import type { Fix } from '../../diagnostic.ts';
import { formatArguments, parseArguments } from '../../submit/arguments.ts';
import { setCommands } from '../../submit/edit.ts';
import { universeOf } from '../../submit/job-ad/universe-names.ts';
import { isBatchFile } from '../../submit/paths.ts';
import { lineOf, rewrite, setting } from '../files/commands.ts';
import { nameOf } from '../files/places.ts';
import type { CheckedJob, Rule, Subject } from '../rule.ts';
import { programHead, systemsOf } from './systems.ts';

const system32 = 'C:\\Windows\\System32';

/** By extension: what runs it and, where every machine keeps that in one place, the command. */
const interpreters = new Map<string, { name: string; command?: string[] }>(
  Object.entries({
    py: { name: 'Python', command: ['C:\\Windows\\py.exe'] },
    ps1: {
      name: 'PowerShell',
      command: [
        `${system32}\\WindowsPowerShell\\v1.0\\powershell.exe`,
        '-NoProfile',
        '-ExecutionPolicy',
        'Bypass',
        '-File',
      ],
    },
    vbs: { name: 'cscript', command: [`${system32}\\cscript.exe`, '//Nologo'] },
    js: { name: 'Node.js' },
    r: { name: 'Rscript' },
    m: { name: 'MATLAB' },
    pl: { name: 'Perl' },
    rb: { name: 'Ruby' },
    jl: { name: 'Julia' },
    jar: { name: 'Java' },
    sh: { name: 'a Unix shell' },
    tcl: { name: 'Tcl' },
  }),
);

function startWith({ doc }: Subject, { job, files }: CheckedJob, [program, ...options]: string[]): Fix[] {
  const script = job.source('executable')?.value;
  const own = parseArguments(job.source('arguments')?.value ?? '');
  if (!script || !own.ok || (files.initialDir && files.executable!.sent)) return [];
  const { sent } = files.executable!;
  const inputs = [job.source('transfer_input_files')?.value, sent && script].filter(Boolean).join(', ');
  const edits = setCommands(doc, {
    executable: program,
    transfer_executable: 'false',
    arguments: formatArguments([...options, sent ? nameOf(script) : script, ...own.args]),
    transfer_input_files: inputs || undefined,
  });
  return [{ label: `Start it with ${nameOf(program!)}`, edits }];
}

export const scriptOnWindows: Rule = {
  name: 'script-on-windows',
  severity: 'warning',
  *check(subject) {
    const { first, world } = subject;
    if (!first?.files.executable || !systemsOf(subject).windows) return;
    const { job, files } = first;
    const { written } = first.files.executable;
    if (written === '/bin/sh' && job.value('shell')) {
      const message = 'shell always starts /bin/sh, which Windows does not have. Put the command in a .bat file.';
      return yield { at: lineOf(job, 'shell'), message };
    }
    const extension = /\.(\w+)$/.exec(written)?.[1]?.toLowerCase() ?? '';
    const interpreter = interpreters.get(extension);
    if (!interpreter || universeOf(job, world.submitter) === 'java') return;
    const message = `Windows starts ${nameOf(files.executable!.written)} only on machines where .${extension} files are tied to ${interpreter.name}; elsewhere the job is held. Make ${interpreter.name} the program, or start it from a .bat file.`;
    const fixes = interpreter.command ? startWith(subject, first, interpreter.command) : [];
    const severity = systemsOf(subject).areStated || world.platform === 'win32' ? 'warning' : 'info';
    yield { at: lineOf(job, 'executable'), message, fixes, severity };
  },
};

const toWindows = (value: string): string => value.replace(/(?<=\bOpSys\s*=\??=\s*)"LINUX"/gi, '"WINDOWS"');

export const wrongSystem: Rule = {
  name: 'program-for-other-system',
  severity: 'warning',
  *check(subject) {
    const program = subject.first?.files.executable;
    if (!program) return;
    const { job } = subject.first!;
    const { onlyLinux, onlyWindows, areStated, inContainer } = systemsOf(subject);
    const head = programHead(subject) ?? '';
    const at = lineOf(job, 'executable');
    // Linux programs are sometimes named .exe, so only the file's contents prove that one is for Windows.
    const isForWindows = isBatchFile(program.written) || (!program.sent && /^[a-z]:[\\/]/i.test(program.written));
    if (onlyLinux && !head.startsWith('#!') && (isForWindows ? areStated || inContainer : head.startsWith('MZ'))) {
      const message = `${nameOf(program.written)} is for Windows, but the job goes only to Linux machines. Choose Windows machines, or a Linux program.`;
      yield { at, message, fixes: rewrite(subject, job, 'requirements', 'Run on Windows', toWindows) };
    } else if (
      onlyWindows &&
      (head.startsWith('\x7FELF') ||
        (!program.sent && /^\/(?:usr|bin|opt)\//.test(program.written) && !job.value('shell')))
    ) {
      yield {
        at,
        message: `${program.written} is for Linux, but the job goes only to Windows machines. Choose Linux machines, or a Windows program.`,
        severity: head || areStated ? 'warning' : 'info',
      };
    } else if (onlyLinux && areStated && !head && /\.exe$/i.test(program.written)) {
      const message = `The job goes only to Linux machines. If ${nameOf(program.written)} is a Windows program, choose Windows machines.`;
      yield {
        at,
        message,
        fixes: rewrite(subject, job, 'requirements', 'Run on Windows', toWindows),
        severity: 'info',
      };
    }
  },
};

/** What is wrong with how a script is saved, as opposed to what it says. */
function faultOfFormat(head: string): string | undefined {
  if (/^(?:\xFF\xFE|\xFE\xFF)/.test(head))
    return "is saved as UTF-16, which Linux can't run. Save it as UTF-8 without a BOM";
  if (head.startsWith('\xEF\xBB\xBF'))
    return 'starts with a byte order mark, which hides its #! line from Linux. Save it as UTF-8 without a BOM';
  return /^#![^\n]*\r\n/.test(head)
    ? "has Windows line ends, which Linux can't run. Save it with LF line ends"
    : undefined;
}

function faultAtStart(head: string): string | undefined {
  if (head.startsWith('#!') || head.includes('\0') || head.startsWith('\x7FELF') || head.startsWith('MZ'))
    return undefined;
  return "has no #! line at the very top, so Linux can't start it. Make its first line #!/bin/bash, or the like";
}

export const scriptStart: Rule = {
  name: 'script-start',
  severity: 'warning',
  replaces: ['script-line-ends'],
  *check(subject) {
    const { first, world } = subject;
    const program = first?.files.executable;
    if (!program || isBatchFile(program.written)) return;
    const isRefused = first.jobAd.diagnostics.some(({ rule }) => rule === 'script-line-ends');
    if (!isRefused && (!systemsOf(subject).onlyLinux || universeOf(first.job, world.submitter) === 'java')) return;
    const head = programHead(subject);
    if (!head) return;
    const format = faultOfFormat(head);
    const fault = format ?? faultAtStart(head);
    const scriptToConvert = format && program.path;
    if (fault) yield { at: lineOf(first.job, 'executable'), message: `${program.written} ${fault}.`, scriptToConvert };
  },
};

export const installedProgramSent: Rule = {
  name: 'installed-program-sent',
  severity: 'info',
  *check(subject) {
    const program = subject.first?.files.executable;
    if (!program?.sent || !/^[a-z]:[\\/](?:Program Files|Windows[\\/]|Python\d)/i.test(program.written)) return;
    const message = `${nameOf(program.written)} is copied to the machine alone, without the files installed beside it. If the machines have it, use their copy.`;
    const fixes = setting(subject, "Use the machine's copy", 'transfer_executable', 'false');
    yield { at: lineOf(subject.first!.job, 'executable'), message, fixes };
  },
};
