import { _electron, test as base, expect } from '@playwright/test';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findElectron, sandboxFlags } from '../../../electron/cli/electron-binary.ts';

export { expect };

const root = join(import.meta.dirname, '../../..');
const packaged = process.env.PERCH_PACKAGED;

/** The running window, and what a user does to it. */
class App {
  constructor(electron, page, home) {
    Object.assign(this, { electron, page, home });
  }

  button(name, within = this.page) {
    return within.getByRole('button', { name, exact: typeof name === 'string' });
  }

  get dialog() {
    return this.page.getByRole('dialog').last();
  }

  get editor() {
    return this.page.getByRole('textbox', { name: 'Submit file' });
  }

  screen(name) {
    return this.button(name, this.page.getByRole('navigation', { name: 'Screens' })).click();
  }

  step(name) {
    return this.page.getByRole('navigation', { name: 'Steps' }).getByRole('button', { name }).click();
  }

  /** The text of the job, or of the rules, that was last on show, as the engine has stored it. */
  async text(kind = 'job') {
    const { value } = await this.page.evaluate(() => window.perch.calls.recall());
    const { used = [], order = [] } = JSON.parse(value.tabs ?? '{}');
    const drafts = [...used, ...order].map((id) => JSON.parse(value[`draft:${id}`] ?? 'null'));
    return drafts.find((draft) => draft?.kind === kind)?.text;
  }

  get tabs() {
    return this.page.getByRole('tablist', { name: 'Open files' }).getByRole('tab');
  }

  /** The rows of the Jobs screen's list. */
  get studies() {
    return this.page.getByRole('tree', { name: 'Studies' }).getByRole('treeitem', { level: 1 });
  }

  /** Those of the selected study. */
  get submissions() {
    return this.page.getByRole('tree', { name: 'Studies' }).getByRole('treeitem', { level: 2 });
  }

  tab(name) {
    return this.tabs.filter({ hasText: name });
  }

  async setText(text) {
    await this.editor.focus();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.editor.evaluate((editor, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', pasted);
      editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.editor.blur();
  }

  /** Answers the native file dialogs, which no driver can reach, until it is called again. */
  pick(paths) {
    return this.electron.evaluate(({ dialog }, filePaths) => {
      dialog.showOpenDialog = async () => ({ canceled: !filePaths.length, filePaths });
      dialog.showSaveDialog = async () => ({ canceled: !filePaths.length, filePath: filePaths[0] });
    }, [paths].flat());
  }

  /** Drops real files, as Explorer would. */
  async drop(target, files) {
    const { x, y } = await target.boundingBox();
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await session.send('Input.dispatchDragEvent', { type, x: x + 5, y: y + 5, data });
  }

  resize(width, height, zoom = 1) {
    return this.electron.evaluate(
      ({ BrowserWindow }, size) => {
        const [window] = BrowserWindow.getAllWindows();
        window.setMenuBarVisibility(false);
        window.setContentSize(size.width, size.height);
        window.webContents.setZoomFactor(size.zoom);
      },
      { width, height, zoom },
    );
  }

  /** Writes STEM-light.png and STEM-dark.png. */
  async shot(stem) {
    for (const colorScheme of ['dark', 'light']) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.screenshot({ path: `${stem}-${colorScheme}.png`, animations: 'disabled' });
    }
  }

  /** Ends it as a power cut would. */
  async crash() {
    const closed = this.electron.waitForEvent('close');
    const processes = await this.electron.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid));
    for (const pid of processes.toReversed()) process.kill(pid, 'SIGKILL');
    await closed;
  }

  close() {
    return this.electron.close();
  }
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  launch: async ({}, use) => {
    const apps = [];
    const errors = [];
    await use(async ({ file, home = mkdtempSync(join(tmpdir(), 'perch-')), env, keepSize } = {}) => {
      const electron = await _electron.launch({
        executablePath: packaged ?? findElectron(root),
        args: [...(packaged ? [] : [root]), ...sandboxFlags(), ...[file ?? []].flat()],
        env: { ...process.env, PERCH_HOME: home, ...env },
      });
      const page = await electron.firstWindow();
      page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
      page.setDefaultTimeout(30_000);
      const app = new App(electron, page, home);
      apps.push(app);
      if (!keepSize) await app.resize(1280, 720);
      await page.getByRole('navigation', { name: 'Screens' }).waitFor();
      return app;
    });
    for (const app of apps) await app.close().catch(() => {});
    for (const { home } of apps) rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    expect(errors, 'errors thrown in the page').toEqual([]);
  },
});
