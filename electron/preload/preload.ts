import { contextBridge, ipcRenderer, webUtils } from 'electron';

// The bundler fills these in from core/api/window.ts, whose schemas would be slow to load here.
declare const CALL_NAMES: string[];
declare const EVENT_CHANNEL: string;

const calls = CALL_NAMES.map((name) => [name, (payload: unknown) => ipcRenderer.invoke(name, payload)]);

contextBridge.exposeInMainWorld('perch', {
  calls: Object.fromEntries(calls),
  onEvent: (listener: (name: string, payload: unknown) => void): void => {
    ipcRenderer.on(EVENT_CHANNEL, (_event, name, payload) => listener(name, payload));
  },
  pathOf: (file: File): string => webUtils.getPathForFile(file),
});
