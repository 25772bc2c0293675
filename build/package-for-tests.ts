// A copy of the packaged app for the window tests.
import { flipFuses, FuseV1Options, FuseVersion } from '@electron/fuses';
import { copyFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { pack } from './dist.ts';

/**
 * Packs the app under `folder`, which should be outside the checkout so that nothing missing is found there instead.
 * Resolves with the variables that tell the window tests about it.
 */
export async function packForTests(folder: string): Promise<NodeJS.ProcessEnv> {
  await pack({ dir: true, config: { directories: { output: folder } } });
  const onWindows = process.platform === 'win32';
  const arch = process.arch === 'x64' ? '' : `-${process.arch}`;
  const installed = join(folder, 'Program Files');
  renameSync(join(folder, `${onWindows ? 'win' : 'linux'}${arch}-unpacked`), installed);

  // Playwright drives Electron through the inspector, which a fuse forbids. It gets a twin that differs in that alone.
  const shipped = join(installed, onWindows ? 'Perch.exe' : 'perch');
  const twin = join(installed, onWindows ? 'Perch-twin.exe' : 'perch-twin');
  copyFileSync(shipped, twin);
  await flipFuses(twin, { version: FuseVersion.V1, [FuseV1Options.EnableNodeCliInspectArguments]: true });
  return { PERCH_PACKAGED: twin, PERCH_SHIPPED: shipped };
}
