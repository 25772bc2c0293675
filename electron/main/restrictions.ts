import { app, type WebPreferences } from 'electron';

export const restrictedPreferences: WebPreferences = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  webviewTag: false,
  // The spelling checker would download dictionaries.
  spellcheck: false,
};

/** For a plot's picture. Electron's own call for it differs between the versions that Perch runs on. */
const COPYING = 'clipboard-sanitized-write';

/** The window shows Perch and never anything else. */
export function restrictWebContents(): void {
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.session.setPermissionRequestHandler((_contents, permission, reply) => reply(permission === COPYING));
    contents.session.setPermissionCheckHandler((_contents, permission) => permission === COPYING);
    contents.session.setSpellCheckerLanguages([]);
  });
}
