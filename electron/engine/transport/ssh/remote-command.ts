import { PerchError } from '../../../../core/errors.ts';
import { quotedForWindows } from '../../../../core/study/trial/launch.ts';
import { NOT_STARTED } from '../failures.ts';

/** The family of the account's login shell, which sshd hands every command to. */
export type RemoteShell = 'sh' | 'csh' | 'cmd' | 'powershell';

/** Printed on both outputs just before a program starts. Whatever precedes it came from the shell's profile. */
export const START_MARK = 'perch-output-follows';

/** Every shell runs this. cmd leaves the variable as it is, and PowerShell has none of that name. */
export const SHELL_PROBE = 'echo perch-shell=$SHELL=';

/** Undefined when the shell never came to the probe. */
export function shellFrom(probeOutput: string, platform: 'win32' | 'posix'): RemoteShell | undefined {
  const shell = [...probeOutput.matchAll(/perch-shell=(.*)=/g)].at(-1)?.[1];
  if (shell === undefined) return undefined;
  // Git's bash on Windows can run what cmd can.
  if (platform === 'win32') return shell ? 'cmd' : 'powershell';
  return shell.endsWith('csh') ? 'csh' : 'sh';
}

const LAUNCHER = `echo ${START_MARK}; echo ${START_MARK} >&2; cd -- "$1" || exit ${NOT_STARTED}; shift; exec "$@"`;

/** The one place where words become a remote command line. Each reaches the program exactly as given. */
export function remoteCommand(shell: RemoteShell, program: string, args: readonly string[], cwd: string = '.'): string {
  if ([program, cwd, ...args].some((word) => word.includes('\0'))) {
    throw new PerchError('bad-argument', 'A name holds a NUL character. Type it again.');
  }
  if (shell === 'cmd') return windowsCommand(START_MARK, program, args, cwd);
  // PowerShell would turn every failure's status into 1.
  if (shell === 'powershell') return `${windowsCommand(START_MARK, program, args, cwd)}; exit $LASTEXITCODE`;
  const quote = (word: string): string => {
    // Even inside single quotes, csh reads ! as history, a line end as the command's end, and may take \ for an escape.
    const escaped = word.replace(/['!\\]/g, "'\\$&'");
    return `'${shell === 'csh' ? escaped.replaceAll('\n', '\\\n') : escaped}'`;
  };
  return `exec /bin/sh -c ${[LAUNCHER, 'perch', cwd, program, ...args].map(quote).join(' ')}`;
}

/** What follows the start mark. If it never comes, `onUnmarked` gets what was said instead. */
export async function* afterMark(
  source: AsyncIterable<Buffer> | Iterable<Buffer>,
  onUnmarked: (said: string) => void,
): AsyncGenerator<Buffer> {
  const mark = `${START_MARK}\n`;
  let before: Buffer | undefined = Buffer.alloc(0);
  for await (const chunk of source) {
    if (!before) {
      yield chunk;
      continue;
    }
    before = Buffer.concat([before, chunk]);
    const at = before.indexOf(mark);
    if (at < 0) continue;
    yield before.subarray(at + mark.length);
    before = undefined;
  }
  if (before) onUnmarked(before.toString());
}

/** cmd.exe takes 8,191 characters, of which sshd uses a few to start it. */
const LONGEST_COMMAND = 8100;

/** PowerShell takes the curly single quotes for straight ones. */
function literal(text: string): string {
  return `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
}

/**
 * A command line that cmd and PowerShell read alike, since all of the user's text is in base64.
 * It starts the program through .NET, because PowerShell's own calls drop quotes and re-encode output.
 */
function windowsCommand(mark: string, program: string, args: readonly string[], cwd: string): string {
  const script = [
    "$ProgressPreference='SilentlyContinue'",
    `[Console]::Out.Write("${mark}\`n")`,
    `[Console]::Error.Write("${mark}\`n")`,
    '$s=[Diagnostics.ProcessStartInfo]::new()',
    `$s.FileName=${literal(program)}`,
    `$s.Arguments=${literal(args.map(quotedForWindows).join(' '))}`,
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
