import { posix, win32 } from 'node:path';

/** The data folder. On Windows it is the local one, since SQLite's WAL does not work on a roaming share. */
export function dataFolder(platform: NodeJS.Platform, env: NodeJS.ProcessEnv, userHome: string): string {
  const path = platform === 'win32' ? win32 : posix;
  if (env.PERCH_HOME) return path.resolve(env.PERCH_HOME);
  if (platform === 'win32') return path.join(env.LOCALAPPDATA ?? path.join(userHome, 'AppData', 'Local'), 'Perch');
  if (platform === 'darwin') return path.join(userHome, 'Library', 'Application Support', 'Perch');
  return path.join(env.XDG_DATA_HOME ?? path.join(userHome, '.local', 'share'), 'perch');
}
