import { readdir } from 'node:fs/promises';
import { homedir, userInfo } from 'node:os';
import { posix, win32 } from 'node:path';

/** Where this user's OpenSSH keeps its things. Perch only reads them. */
export interface SshSetup {
  /** What `~` stands for. */
  home: string;
  user: string;
  /** `~/.ssh` */
  folder: string;
  /** `/etc/ssh` */
  systemFolder?: string;
  /** Sockets or pipes on which an agent may listen. */
  agents(): Promise<string[]>;
}

const PIPES = '\\\\.\\pipe\\';

/** `PERCH_SSH_FOLDER` stands in for all that would be found unasked: both folders, and the agents of Windows. */
export function sshSetupFor(
  platform: NodeJS.Platform,
  env: NodeJS.ProcessEnv,
  { home, user }: { home: string; user: string },
  listPipes: () => Promise<string[]> = () => readdir(PIPES),
): SshSetup {
  const named = env.SSH_AUTH_SOCK ? [env.SSH_AUTH_SOCK] : [];
  const setup = { home, user, agents: async () => named };
  if (env.PERCH_SSH_FOLDER) return { ...setup, folder: env.PERCH_SSH_FOLDER };
  if (platform !== 'win32') return { ...setup, folder: posix.join(home, '.ssh'), systemFolder: '/etc/ssh' };
  return {
    ...setup,
    folder: win32.join(home, '.ssh'),
    systemFolder: win32.join(env.ProgramData ?? 'C:\\ProgramData', 'ssh'),
    async agents() {
      // Pageant's pipe ends in a hash that changes each time Windows starts.
      const isOurPageant = (pipe: string): boolean => pipe.toLowerCase().startsWith(`pageant.${user.toLowerCase()}.`);
      const pageants = (await listPipes().catch(() => [])).filter(isOurPageant);
      return [...new Set([...named, ...['openssh-ssh-agent', ...pageants].map((pipe) => PIPES + pipe)])];
    },
  };
}

export function systemSshSetup(): SshSetup {
  const user = process.env.USER ?? process.env.USERNAME ?? userInfo().username;
  return sshSetupFor(process.platform, process.env, { home: homedir(), user });
}

export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=[\\/])/, () => home);
}
