import { app, clipboard, dialog, shell, systemPreferences, type BrowserWindow, type OpenDialogOptions } from 'electron';
import { stat, writeFile } from 'node:fs/promises';
import { release, userInfo, version } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'node:path';
import type { SiteFile } from '../../core/api/presets.ts';
import type { HelpCalls, ShellCalls } from '../../core/api/shell.ts';
import type { TableExport } from '../../core/api/table.ts';
import { PerchError } from '../../core/errors.ts';
import { windowsName } from '../../core/submit/paths.ts';
import type { Platform } from '../../core/submit/world.ts';
import { fileError } from '../engine/workspace/file-errors.ts';
import type { EngineProcess } from './engine-process.ts';
import type { Log } from './log.ts';

const dialogKinds = {
  file: ['openFile'],
  files: ['openFile', 'multiSelections'],
  folder: ['openDirectory', 'createDirectory'],
  folders: ['openDirectory', 'multiSelections'],
} satisfies Record<string, OpenDialogOptions['properties']>;

export function shellCalls(
  window: BrowserWindow,
  launchFiles: string[],
  onRecentFiles: (paths: string[]) => void,
): ShellCalls {
  return {
    async describeComputer() {
      const accent = process.platform === 'linux' ? '' : systemPreferences.getAccentColor();
      return {
        version: app.getVersion(),
        platform: process.platform as Platform,
        arch: process.arch,
        user: userInfo().username,
        documents: app.getPath('documents'),
        accent: accent ? `#${accent.slice(0, 6)}` : undefined,
        // Once only: a page that is reloaded goes back to its tabs.
        files: launchFiles.splice(0),
      };
    },
    async choosePaths({ title, kind, start, filters }) {
      const options = { title, defaultPath: start, filters, properties: dialogKinds[kind] };
      const { canceled, filePaths } = await dialog.showOpenDialog(window, options);
      return canceled ? [] : filePaths;
    },
    async chooseSavePath({ title, start, filters }) {
      const { canceled, filePath } = await dialog.showSaveDialog(window, { title, defaultPath: start, filters });
      return canceled ? undefined : filePath;
    },
    async reveal(path) {
      const found = await stat(path).catch(() => undefined);
      if (!found) throw new PerchError('missing-file', `${path} is not there. It may have been moved or deleted.`);
      if (found.isDirectory()) void shell.openPath(path);
      else shell.showItemInFolder(path);
    },
    async savePicture({ folder, name, png }) {
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title: 'Save the picture',
        defaultPath: join(folder, `${windowsName(name.replace(/[\\/]/g, '_'))}.png`),
        filters: [{ name: 'Pictures', extensions: ['png'] }],
      });
      if (canceled) return undefined;
      await writeFile(filePath, png).catch((error: unknown) => {
        throw fileError(error, filePath, 'save');
      });
      return filePath;
    },
    listRecentFiles: async (paths) => onRecentFiles(paths),
    copyText: async (text) => clipboard.writeText(text),
  };
}

const LOG_LINES = 200;
const OPENING_MS = 3000;

export function helpCalls(home: string, log: Log, engine: EngineProcess): HelpCalls {
  return {
    diagnostics: async () =>
      [
        `Perch: ${app.getVersion()}, on Electron ${process.versions.electron}`,
        `System: ${process.platform} ${release()} ${process.arch} (${version()}), language ${app.getLocale()}`,
        `Data folder: ${home}`,
        '',
        'The end of the log:',
        ...(await log.lastLines(LOG_LINES)),
      ].join('\n'),
    showLog: async () => shell.showItemInFolder(log.file),
    logPageError: async (text) => log.write(`page error: ${text}`),
    async openSiteHelp() {
      const { helpLink } = ((await engine.call('siteFile', undefined)) as SiteFile).presets;
      if (!helpLink) return;
      await shell.openExternal(helpLink).catch(() => {
        throw new PerchError('no-browser', `No program here opens ${helpLink}. Type it into your browser or mail.`);
      });
    },
    async openTable(viewed) {
      const written = (await engine.call('exportTable', { ...viewed, format: 'xlsx' })) as TableExport;
      const opening = shell.openPath(written.path);
      // On Linux it may answer only when the program has ended.
      if (!(await Promise.race([opening, sleep(OPENING_MS)]))) return written;
      shell.showItemInFolder(written.path);
      throw new PerchError('file-failed', `No program here opens workbooks. It is saved as ${written.path}.`);
    },
    async openTokenLink(submission) {
      const link = (await engine.call('tokenLink', submission)) as string | undefined;
      if (!link) return;
      await shell.openExternal(link).catch(() => {
        throw new PerchError('no-browser', 'No browser opened. Copy the link, and paste it into one.');
      });
    },
  };
}
