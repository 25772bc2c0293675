import { PerchError } from '../../../../core/errors.ts';
import { NOT_STARTED } from '../failures.ts';

/** cmd.exe takes 8,191 characters, of which sshd uses a few to start it. */
const LONGEST_COMMAND = 8100;

/** As a Windows program's runtime splits its command line: backslashes count only before a quote. */
function argument(word: string): string {
  if (/^[^\s"]+$/.test(word)) return word;
  return `"${word.replace(/(\\*)("|$)/g, (_, slashes: string, quote: string) => slashes + slashes + (quote && '\\"'))}"`;
}

/** PowerShell takes the curly single quotes for straight ones. */
function literal(text: string): string {
  return `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
}

/**
 * A command line that cmd and PowerShell read alike, since all of the user's text is in base64.
 * It starts the program through .NET, because PowerShell's own calls drop quotes and re-encode output.
 */
export function windowsCommand(mark: string, program: string, args: readonly string[], cwd: string): string {
  const script = [
    "$ProgressPreference='SilentlyContinue'",
    `[Console]::Out.Write("${mark}\`n")`,
    `[Console]::Error.Write("${mark}\`n")`,
    '$s=[Diagnostics.ProcessStartInfo]::new()',
    `$s.FileName=${literal(program)}`,
    `$s.Arguments=${literal(args.map(argument).join(' '))}`,
    `$s.WorkingDirectory=${literal(cwd)}`,
    '$s.UseShellExecute=$false',
    `try{$p=[Diagnostics.Process]::Start($s)}catch{[Console]::Error.Write($_.Exception.Message);exit ${NOT_STARTED}}`,
    '$p.WaitForExit()',
    'exit $p.ExitCode',
  ].join(';');
  const encoded = Buffer.from(script, 'utf16le').toString('base64');
  const command = `powershell -NoProfile -NonInteractive -InputFormat None -EncodedCommand ${encoded}`;
  if (command.length <= LONGEST_COMMAND) return command;
  const message = 'That is more than one command can hold on Windows. Choose fewer jobs at a time, or shorter names.';
  throw new PerchError('command-too-long', message);
}
