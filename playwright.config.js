import { defineConfig } from '@playwright/test';
import './test/support/own-ssh.ts';

export default defineConfig({
  testDir: process.env.PERCH_PICTURES ? 'test/pictures' : 'test/e2e',
  // `npm test -- package` runs the tests tagged @packaged or @packaged-only, and they launch the packaged app.
  ...(process.env.PERCH_PACKAGED ? { grep: /@packaged/ } : { grepInvert: /@packaged-only/ }),
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
