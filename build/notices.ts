// The licences of other people's code in Perch, gathered from what the bundler really took.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

export const NOTICES_FILE = 'ThirdPartyNotices.txt';

const PREFACE = `Perch includes the software below, each under its own licence.

The notices of Electron, Chromium and Node.js come with Electron: see LICENSE.electron.txt and
LICENSES.chromium.html beside the program. SQLite is in the public domain.`;

/** Adds to `folders` each package that gives code to a bundle. */
export function recordPackages(folders: Set<string>): Plugin {
  return {
    name: 'record-packages',
    renderChunk(_code, { moduleIds }) {
      for (const id of moduleIds) {
        const [folder] = /^[^\0]*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? [];
        if (folder) folders.add(folder);
      }
    },
  };
}

function notice(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(?:licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  if (!texts.length && !license) throw new Error(`${name} states no licence, so Perch cannot include it.`);
  const declared = `By ${author?.name ?? author ?? 'its authors'}, under the licence ${license}.`;
  return [`${name} ${version}`, ...(texts.length ? texts : [declared])].join('\n\n');
}

export function noticesText(folders: Iterable<string>): string {
  const notices = [...new Set([...folders].map(notice))].sort();
  return `${[PREFACE, ...notices].join(`\n\n${'='.repeat(80)}\n`).replaceAll('\r\n', '\n')}\n`;
}
