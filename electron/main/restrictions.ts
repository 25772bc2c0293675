import { app, type WebPreferences } from 'electron';

export const restrictedPreferences: WebPreferences = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  webviewTag: false,
  // The spelling checker would download dictionaries.
  spellcheck: false,
};

/** The window shows Perch and never anything else. */
export function restrictWebContents(): void {
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.session.setPermissionRequestHandler((_contents, _permission, reply) => reply(false));
    contents.session.setPermissionCheckHandler(() => false);
    contents.session.setSpellCheckerLanguages([]);
  });
}
