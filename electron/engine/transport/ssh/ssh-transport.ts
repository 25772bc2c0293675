import { posix } from 'node:path';
import pLimit from 'p-limit';
import type { FileEntryWithStats, SFTPWrapper, Stats } from 'ssh2';
import { PerchError } from '../../../../core/errors.ts';
import { explainFor, undefinedIfMissing, unlessLost } from '../failures.ts';
import { entryOf, type RemoteEntry, type RunOptions, type RunResult, type Transport } from '../transport.ts';
import { execute } from './exec.ts';
import { commandsIgnored, noSftp, stuckProfile } from './failures.ts';
import type { Line } from './line.ts';
import { remoteCommand, SHELL_PROBE, shellFrom, type RemoteShell } from './remote-command.ts';
import { SftpTransfer } from './sftp-transfer.ts';

/** With the SFTP channel that makes eight, under sshd's usual limit of ten. */
const PROGRAMS_AT_ONCE = 7;
const FOLDERS_AT_ONCE = 64;
const START_LIMIT_MS = 30_000;

/** An access point at the other end of an SSH connection. */
export class SshTransport extends SftpTransfer implements Transport {
  readonly kind = 'ssh';
  readonly platform: Transport['platform'];
  readonly home: string;
  readonly #shell: RemoteShell;
  readonly #programTurn = pLimit(PROGRAMS_AT_ONCE);
  readonly #folderTurn = pLimit(FOLDERS_AT_ONCE);

  static async start(line: Line, limitMs: number = START_LIMIT_MS): Promise<SshTransport> {
    let isStuck = false;
    const timer = setTimeout(() => {
      isStuck = true;
      line.close();
    }, limitMs);
    try {
      const [{ sftp, home }, probe] = await Promise.all([openFiles(line), execute(line, SHELL_PROBE)]);
      // Windows' SFTP server gives /C:/Users, and takes C:/Users as its programs do.
      const platform = /^\/?[a-z]:/i.test(home) ? 'win32' : 'posix';
      // The probe prints no start mark, so all that it says counts as standard error.
      const shell = shellFrom(probe.stderr, platform);
      if (!shell) throw commandsIgnored(line.host, probe.stderr);
      return new SshTransport(line, sftp, platform === 'win32' ? home.replace(/^\//, '') : home, shell);
    } catch (error) {
      line.close();
      throw isStuck ? stuckProfile(line.host) : error;
    } finally {
      clearTimeout(timer);
    }
  }

  private constructor(line: Line, sftp: SFTPWrapper, home: string, shell: RemoteShell) {
    super(line, sftp);
    this.#shell = shell;
    this.platform = shell === 'cmd' || shell === 'powershell' ? 'win32' : 'posix';
    this.home = home;
  }

  run(program: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    return this.#programTurn(() => execute(this.line, remoteCommand(this.#shell, program, args, options.cwd), options));
  }

  async stat(path: string): Promise<RemoteEntry | undefined> {
    const stats = await this.request<Stats>(path, (sftp, done) => sftp.lstat(path, done)).catch(undefinedIfMissing);
    return stats && entryOf(posix.basename(path), stats, stats.mtime * 1000);
  }

  async list(path: string): Promise<RemoteEntry[] | undefined> {
    const entries = await this.#folderTurn(() =>
      this.request<FileEntryWithStats[]>(path, (sftp, done) => sftp.readdir(path, done)),
    ).catch(undefinedIfMissing);
    return entries?.map(({ filename, attrs }) => entryOf(filename, attrs, attrs.mtime * 1000));
  }

  async makeFolder(path: string, mode?: number): Promise<boolean> {
    try {
      await this.request(path, (sftp, done) => sftp.mkdir(path, { mode }, done));
      return true;
    } catch (error) {
      // SFTP has no code for "already there".
      if (await this.stat(path)) return false;
      throw error;
    }
  }

  rename(from: string, to: string): Promise<void> {
    return this.request(from, (sftp, done) => {
      try {
        sftp.ext_openssh_rename(from, to, done);
      } catch {
        // Not OpenSSH. The standard request won't replace a file.
        sftp.rename(from, to, done);
      }
    });
  }

  async link(from: string, to: string): Promise<boolean> {
    try {
      await this.request(from, (sftp, done) => sftp.ext_openssh_hardlink(from, to, done));
      return true;
    } catch (error) {
      unlessLost(error);
      return false;
    }
  }

  async remove(path: string): Promise<void> {
    await this.#removeEntry(path, await this.stat(path));
  }

  close(): void {
    this.line.close();
  }

  async #removeEntry(path: string, entry: RemoteEntry | undefined): Promise<void> {
    if (!entry) return;
    const isFolder = entry.kind === 'folder';
    const children = (isFolder && (await this.list(path))) || [];
    await Promise.all(children.map((child) => this.#removeEntry(posix.join(path, child.name), child)));
    await this.request(path, (sftp, done) => (isFolder ? sftp.rmdir(path, done) : sftp.unlink(path, done))).catch(
      undefinedIfMissing,
    );
  }
}

async function openFiles(line: Line): Promise<{ sftp: SFTPWrapper; home: string }> {
  const sftp = await line
    .request<SFTPWrapper>((done) => line.client.sftp(done))
    .catch((error: Error) => {
      if (error instanceof PerchError) throw error;
      throw noSftp(line.host, error.message);
    });
  // Requests on a channel that has ended would never be answered.
  sftp.on('error', (error: Error) => line.lose(error.message));
  sftp.on('end', () => line.lose('The SFTP server ended.'));
  const home = line.request<string>((done) => sftp.realpath('.', done));
  return { sftp, home: await home.catch(explainFor('Your home folder', line.host)) };
}
