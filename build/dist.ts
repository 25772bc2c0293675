// Packs the app for this platform into dist/.
import { build, type CliOptions, type Configuration } from 'electron-builder';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findElectron } from '../electron/cli/electron-binary.ts';
import { bundle, root } from './bundle.ts';
import { installerConfig } from './installer.ts';
import { gatherContents } from './package-contents.ts';

/** The runtime that `npm start` uses, so that packing needs no second download and works offline. */
function runtime(): Configuration {
  const binary = findElectron(root);
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const version = execFileSync(binary, ['-p', 'process.versions.electron'], { env, encoding: 'utf8' });
  const electronDist = process.platform === 'darwin' ? join(binary, '../../../..') : dirname(binary);
  return { electronDist, electronVersion: version.trim() };
}

/** Packs what is in out/. `options` go to electron-builder, and their `config` overrides ours. */
export async function pack(options: Omit<CliOptions, 'config'> & { config?: Configuration } = {}): Promise<void> {
  const projectDir = mkdtempSync(join(tmpdir(), 'perch-contents-'));
  try {
    if (options.win || process.platform === 'win32') gatherContents(projectDir, 'win32', 'x64');
    else gatherContents(projectDir, process.platform, process.arch);
    const config = { ...installerConfig, ...runtime(), ...options.config };
    await build({ ...options, projectDir, publish: 'never', config });
  } finally {
    rmSync(projectDir, { recursive: true, force: true });
  }
}

if (import.meta.main) {
  await bundle();
  await pack();
}
