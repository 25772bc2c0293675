import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { PerchError } from '../../core/errors.ts';

const DOWNLOAD_LIMIT_MS = 10 * 60_000;

const noElectron = (message: string): PerchError => new PerchError('no-electron', message);

function electronFolder(): string {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron'));
  } catch {
    throw noElectron('Electron is not installed. Install Perch again, without --legacy-peer-deps or --omit=peer.');
  }
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Electron's own binary, downloaded on first use. Undefined when the download fails. */
function ownBinary(): string | undefined {
  const folder = electronFolder();
  if (!existsSync(join(folder, 'path.txt'))) {
    if (!isWritable(folder)) {
      const command = `"${process.execPath}" "${join(folder, 'install.js')}"`;
      throw noElectron(
        `Electron is not downloaded yet, and only whoever installed Perch can do that, with: ${command}`,
      );
    }
    console.error('Downloading Electron, which the window runs on. This is needed only once.');
  }
  // In a process of its own, since the package prints a stack trace when it is offline.
  const { status, stdout } = spawnSync(process.execPath, ['-p', 'require(process.argv[1])', folder], {
    encoding: 'utf8',
    timeout: DOWNLOAD_LIMIT_MS,
  });
  return status === 0 ? stdout.trim().split('\n').at(-1) : undefined;
}

/** conda-forge's build of Electron, for a Linux machine that can't reach Electron's downloads. */
function offlineBinary(root: string, ...args: string[]): string | undefined {
  const script = join(root, 'bin/electron-runtime');
  if (process.platform !== 'linux' || !existsSync(script)) return undefined;
  const { stdout } = spawnSync('bash', [script, ...args], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  return stdout?.trim() ? join(stdout.trim(), 'electron') : undefined;
}

function namedBinary(folder: string): string {
  const names = ['electron', 'electron.exe', 'Electron.app/Contents/MacOS/Electron'];
  const binary = names.map((name) => resolve(folder, name)).find(existsSync);
  if (binary) return binary;
  throw noElectron(`ELECTRON_OVERRIDE_DIST_PATH names ${folder}, but there is no Electron in it.`);
}

export function findElectron(root: string): string {
  const named = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (named) return namedBinary(named);
  const binary = offlineBinary(root, '--if-installed') ?? ownBinary() ?? offlineBinary(root);
  if (binary) return binary;
  throw noElectron(
    'Electron could not be downloaded. Check your network or proxy, or set ELECTRON_OVERRIDE_DIST_PATH to the folder of an Electron runtime.',
  );
}

/** Chromium's sandbox refuses to start as root. */
export function sandboxFlags(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}
