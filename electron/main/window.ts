import { BrowserWindow, Menu, nativeTheme, screen } from 'electron';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { APP_ORIGIN } from '../../core/api/window.ts';
import { restrictedPreferences } from './restrictions.ts';
import { fitInto, readPlace, type Place } from './window-place.ts';

const SETTLED_MS = 500;

/** Not on closing alone, since a window is not closed when Windows shuts down. */
function keepPlace(window: BrowserWindow, file: string): void {
  let timer: NodeJS.Timeout | undefined;
  const save = (): void => {
    clearTimeout(timer);
    if (window.isDestroyed() || window.isMinimized()) return;
    const place: Place = { bounds: window.getNormalBounds(), isMaximized: window.isMaximized() };
    try {
      writeFileSync(file, JSON.stringify(place));
    } catch {
      // The window then opens at its usual size.
    }
  };
  const saveSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(save, SETTLED_MS);
  };
  window.on('resize', saveSoon).on('move', saveSoon).on('close', save);
}

export function createWindow(placeFile: string): BrowserWindow {
  const place = readPlace(placeFile);
  const room = screen.getPrimaryDisplay().workAreaSize;
  const window = new BrowserWindow({
    title: 'Perch',
    width: Math.min(1440, room.width),
    height: Math.min(900, room.height),
    ...(place && fitInto(screen.getDisplayMatching(place.bounds).workArea, place.bounds)),
    minWidth: 620,
    minHeight: 340,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1c1d20' : '#f2f3f6',
    webPreferences: {
      ...restrictedPreferences,
      preload: join(import.meta.dirname, 'preload.cjs'),
      // Keeps the compiled scripts from the first start on.
      v8CacheOptions: 'bypassHeatCheck',
    },
  });
  if (place?.isMaximized) window.maximize();
  keepPlace(window, placeFile);
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
  // The engine holds the draft, so a page that crashed comes back as it was.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.reload();
  });
  void window.loadURL(`${APP_ORIGIN}/index.html`);
  return window;
}
