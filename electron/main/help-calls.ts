import { app, shell } from 'electron';
import { release, version } from 'node:os';
import type { HelpCalls } from '../../core/api/shell.ts';
import type { SiteFile } from '../../core/api/presets.ts';
import { PerchError } from '../../core/errors.ts';
import type { EngineProcess } from './engine-process.ts';
import type { Log } from './log.ts';

const LOG_LINES = 200;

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
  };
}
