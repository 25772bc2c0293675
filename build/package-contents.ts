// Gathers what the packaged app runs, and nothing else.
import { cpSync, globSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { unbundledFiles } from './unbundled.ts';

const root = join(import.meta.dirname, '..');

/** Fills `folder` with the bundle in out/, the packages that it loads, and a manifest that asks for no others. */
export function gatherContents(folder: string, platform: NodeJS.Platform, arch: string): void {
  const { name, productName, version, description, author, license, type, main } = manifest;
  const own = { name, productName, version, description, author, license, type, main };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(own, undefined, 2));
  cpSync(join(root, 'out'), join(folder, 'out'), { recursive: true });

  for (const [packageName, patterns] of Object.entries(unbundledFiles(platform, arch))) {
    const source = join(root, 'node_modules', packageName);
    for (const pattern of ['package.json', ...patterns]) {
      const files = globSync(pattern, { cwd: source });
      if (!files.length) throw new Error(`${packageName} has no ${pattern}. Correct build/unbundled.ts.`);
      for (const file of files) cpSync(join(source, file), join(folder, 'modules', packageName, file));
    }
  }
}
