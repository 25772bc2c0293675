import { app, clipboard, dialog, shell, systemPreferences, type BrowserWindow, type OpenDialogOptions } from 'electron';
import { stat } from 'node:fs/promises';
import { userInfo } from 'node:os';
import type { ShellCalls } from '../../core/api/shell.ts';
import { PerchError } from '../../core/errors.ts';
import type { Platform } from '../../core/submit/world.ts';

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
    listRecentFiles: async (paths) => onRecentFiles(paths),
    async copyText(text) {
      await clipboard.writeText(text);
    },
  };
}
