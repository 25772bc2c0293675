import { defineConfig } from 'vitest/config';
// The workers inherit its settings.
import './test/support/own-ssh.ts';

export default defineConfig({
  cacheDir: '.cache/vitest',
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 60_000 } },
      {
        test: {
          name: 'installers',
          include: ['test/installers/*.test.ts'],
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
      {
        test: {
          name: 'pool',
          include: ['test/pool/**/*.test.ts'],
          // There is one pool, and where a job lands depends on what else is running.
          fileParallelism: false,
          maxConcurrency: 16,
          testTimeout: 240_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
