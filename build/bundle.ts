// Bundles everything that runs into out/.
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type InlineConfig } from 'vite';
import { EVENT_CHANNEL, windowApi } from '../core/api/window.ts';
import manifest from '../package.json' with { type: 'json' };
import { NOTICES_FILE, noticesText, recordPackages } from './notices.ts';
import { unbundledFiles } from './unbundled.ts';

export const root = join(import.meta.dirname, '..');
const outDir = join(root, 'out');
const common: InlineConfig = { configFile: false, logLevel: 'warn', cacheDir: join(root, '.cache/vite') };
const unbundled = Object.keys(unbundledFiles(process.platform, process.arch));
const included = new Set(unbundled.map((name) => join(root, 'node_modules', name)));

function nodeBundle(input: Record<string, string>, format: 'es' | 'cjs'): InlineConfig {
  const extension = format === 'es' ? 'js' : 'cjs';
  return {
    ...common,
    root,
    plugins: [recordPackages(included)],
    ssr: { noExternal: true, external: ['electron', ...Object.keys(manifest.dependencies)] },
    build: {
      ssr: true,
      target: 'node24',
      outDir,
      emptyOutDir: false,
      rolldownOptions: {
        input,
        output: { format, entryFileNames: `[name].${extension}`, chunkFileNames: `[name]-[hash].${extension}` },
      },
    },
  };
}

export async function bundle(): Promise<void> {
  rmSync(outDir, { recursive: true, force: true });
  const programs = {
    engine: 'electron/main/engine-entry.ts',
    cli: 'electron/cli/main.ts',
    'reading-thread': 'electron/engine/values/reading-thread.ts',
  };
  await Promise.all([
    build(nodeBundle(programs, 'es')),
    // On its own it is one file, which starts sooner than a dozen shared ones.
    build(nodeBundle({ main: 'electron/main/main.ts' }, 'es')),
    // A sandboxed preload has to be one CommonJS file.
    build({
      ...nodeBundle({ preload: 'electron/preload/preload.ts' }, 'cjs'),
      define: { CALL_NAMES: JSON.stringify(Object.keys(windowApi)), EVENT_CHANNEL: JSON.stringify(EVENT_CHANNEL) },
    }),
    build({
      ...common,
      root: join(root, 'renderer'),
      plugins: [svelte({ configFile: false }), recordPackages(included)],
      worker: { format: 'es', plugins: () => [recordPackages(included)] },
      build: {
        target: 'chrome140',
        outDir: join(outDir, 'renderer'),
        emptyOutDir: false,
        assetsInlineLimit: 0,
        cssCodeSplit: false,
        chunkSizeWarningLimit: 2000,
        modulePreload: { polyfill: false },
        rolldownOptions: { checks: { bundlerTimings: false } },
      },
    }),
  ]);
  writeFileSync(join(outDir, NOTICES_FILE), noticesText(included));
}

if (import.meta.main) await bundle();
