// A job runs one program, so several commands become a script that passes the first failure on.
import type { SubmitDocument } from '../submit/document.ts';
import { setCommands } from '../submit/edit.ts';
import type { Edit } from '../text.ts';
import { programValue } from './command-line-edits.ts';
import { namedFiles } from './command-line-files.ts';
import { splitCommandLine, type Shell } from './command-line-words.ts';
import { asTyped, posixPrompt, windowsPrompt } from './command-line.ts';
import { pathForJobs, type Home } from './files-location.ts';
import { inputsValue, readInputs, withInputs } from './files.ts';
import { environmentValue, readEnvironment } from './program-arguments.ts';
import { runMacros } from './runs.ts';

const PURPOSE = 'Stops at the first command that fails, and passes its exit code on to HTCondor.';

/** A script can't see the submit file's macros, so each reaches it as an environment variable. */
const variableFor = (macro: string): string => `JOB_${macro.slice(2, -1).toUpperCase()}`;

function pastedLines(pasted: string, shell: Shell, doc: SubmitDocument): string[] {
  const withVariables = runMacros(doc).reduce(
    (text, { macro }) =>
      text.replaceAll(macro, () => (shell === 'cmd' ? `%${variableFor(macro)}%` : `\${${variableFor(macro)}}`)),
    asTyped(pasted),
  );
  return withVariables
    .split(/\r?\n/)
    .map((line) => line.replace(shell === 'cmd' ? windowsPrompt : posixPrompt, '').trimEnd())
    .filter((line) => line.trim() && !/^(?:#!|\s*@?(?:echo off|pause)$)/i.test(line));
}

function batchLines(lines: string[]): string[] {
  let depth = 0;
  const body = lines.flatMap((line) => {
    const unquoted = line.replace(/"[^"]*"/g, '');
    depth += unquoted.split('(').length - unquoted.split(')').length;
    // Without `call`, control never comes back from another batch file.
    const command = line.replace(/^(\s*)(?=(?:[^\s"]+\.(?:bat|cmd)|"[^"]+\.(?:bat|cmd)")(?:\s|$))/i, '$1call ');
    // Inside brackets %errorlevel% is filled in before any of the block has run.
    const canFail = depth <= 0 && !/^\s*@?(?:(?:rem|set|echo|exit|goto)\b|:)|\^$/i.test(line);
    return canFail ? [command, 'if %errorlevel% neq 0 exit /b %errorlevel%'] : [command];
  });
  const readsAsUtf8 = lines.some((line) => /\P{ASCII}/u.test(line)) ? ['chcp 65001 >nul'] : [];
  return ['@echo off', `rem ${PURPOSE}`, ...readsAsUtf8, '', ...body];
}

function shellLines(lines: string[]): string[] {
  // Files that come from Windows arrive without the right to run. One made by an earlier line is not there yet.
  const programs = new Set(lines.flatMap((line) => line.match(/(?<=(?:^|[|&;])\s*)\.\/[\w.-]+(?!\S)/g) ?? []));
  const permit = programs.size ? [`chmod -f +x ${[...programs].join(' ')} || true`] : [];
  // `set -e` passes over a failure in the middle of an && list.
  const body = lines.map((line) =>
    /^(?!(?:if|elif|while|until|for|test)\b)[\w./].* && [^|;\\#]*[\w"'}]$/.test(line) ? `${line} || exit` : line,
  );
  return ['#!/bin/bash', `# ${PURPOSE}`, 'set -eo pipefail', ...permit, '', ...body];
}

export function scriptFrom(pasted: string, shell: Shell, doc: SubmitDocument): string {
  const lines = pastedLines(pasted, shell, doc);
  return `${(shell === 'cmd' ? batchLines(lines) : shellLines(lines)).join('\n')}\n`;
}

/** With the line ends that its shell needs, whatever it was edited with. */
export function scriptAsSaved(script: string, shell: Shell): string {
  return script.replace(/\r?\n/g, shell === 'cmd' ? '\r\n' : '\n');
}

export function shellOfScript(name: string): Shell | undefined {
  return /\.(?:bat|cmd)$/i.test(name) ? 'cmd' : /\.sh$/i.test(name) ? 'posix' : undefined;
}

/** The names beside the script that it may read or run. Only the disk can tell which are files. */
export function namesInScript(script: string, shell: Shell): string[] {
  const tokens = script
    .split(/\r?\n/)
    .filter((line) => !/^\s*(?:#|::|rem\b)/i.test(line))
    .flatMap((line) => splitCommandLine(line, shell) ?? []);
  const isWritten = (index: number): boolean =>
    tokens[index - 1]?.kind === 'operator' && tokens[index - 1]!.text.includes('>');
  const written = new Set(tokens.filter((_, index) => isWritten(index)).map(({ text }) => text));
  const words = tokens.filter(({ kind, text }) => kind === 'word' && !written.has(text)).map(({ text }) => text);
  const names = namedFiles(words).map(({ path }) => path.replace(/^\.[\\/]/, '').split(/[\\/]/)[0]!);
  const bare = [...new Set(names)].filter((name) => name && name !== '..' && !name.includes(':'));
  return shell === 'cmd' ? bare.flatMap((name) => (name.includes('.') ? name : [name, `${name}.exe`])) : bare;
}

/** Makes a saved script the job's program. Paths are absolute. */
export function useScript(
  doc: SubmitDocument,
  script: { path: string; text: string; inputs: string[] },
  home: Home,
): Edit[] {
  const passed = runMacros(doc)
    .map(({ macro }) => ({ name: variableFor(macro), value: macro }))
    .filter(({ name }) => new RegExp(`\\b${name}\\b`).test(script.text));
  const kept = readEnvironment(doc, home.platform)?.filter((row) => !passed.some(({ name }) => name === row.name));
  const inputs = script.inputs.map((path) => pathForJobs(doc, home, path));
  return setCommands(doc, {
    executable: programValue(script.path, home),
    transfer_executable: undefined,
    arguments: undefined,
    ...(inputs.length && { transfer_input_files: inputsValue(doc, withInputs(readInputs(doc), inputs)) }),
    ...(passed.length && kept && { environment: environmentValue([...kept, ...passed]) }),
  });
}
