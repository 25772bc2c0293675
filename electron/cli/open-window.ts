import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { PerchError } from '../../core/errors.ts';
import { findElectron, sandboxFlags } from './electron-binary.ts';

function packageRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) ? folder : packageRoot(dirname(folder));
}

/** Opens the window on the given files, and resolves with its exit status once it is closed. */
export async function openWindow(files: readonly string[], extraEnv: NodeJS.ProcessEnv = {}): Promise<number> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new PerchError('no-display', 'There is no display to open the window on. Use a desktop, or xvfb-run.');
  }
  const root = packageRoot(import.meta.dirname);
  // Packaged, the command already runs on Perch's own Electron.
  const [binary, ...app] = process.versions.electron ? [process.execPath] : [findElectron(root), root];
  const env = { ...process.env, ...extraEnv, ELECTRON_RUN_AS_NODE: undefined };
  const args = [...app, ...sandboxFlags(), ...files.map((file) => resolve(file))];
  const window = spawn(binary, args, { stdio: 'inherit', env });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => window.kill(signal));
  const [status] = await once(window, 'exit');
  return status ?? 0;
}
