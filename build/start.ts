import { PerchError } from '../core/errors.ts';
import { openWindow } from '../electron/cli/open-window.ts';
import { bundle } from './bundle.ts';

export async function start(files: string[], env: NodeJS.ProcessEnv = {}): Promise<void> {
  await bundle();
  try {
    process.exitCode = await openWindow(files, env);
  } catch (error) {
    if (!(error instanceof PerchError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}

if (import.meta.main) await start(process.argv.slice(2));
