import { mount } from 'svelte';
import App from './App.svelte';
import { lookForChangeOnDisk, recentFiles } from './documents/files.ts';
import { tabs } from './documents/tabs.svelte.ts';
import { late } from './shell/late.svelte.ts';
import { analyst } from './state/analyst.svelte.ts';
import { perch } from './state/bridge.ts';
import { computer } from './state/computer.ts';
import { connection } from './state/connection.svelte.ts';
import { history } from './state/history.svelte.ts';
import { attempt } from './state/notices.svelte.ts';
import './ui/base.css';

/** A window that is hidden draws nothing. */
const LONGEST_WAIT_TO_DRAW_MS = 300;

const drawn = (): Promise<void> =>
  new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, LONGEST_WAIT_TO_DRAW_MS);
  });

/** The engine, the worker and the other screens would all hold up the first screen, so they start after it. */
async function startTheRest(): Promise<void> {
  void history.reload();
  analyst.start();
  tabs.analyseShownJob();
  if (recentFiles.value.length) void perch.listRecentFiles(recentFiles.value);
  void attempt(() => connection.resume());
  await late.load();
  await lookForChangeOnDisk();
}

function logError(error: unknown): void {
  void perch.logPageError((error instanceof Error && error.stack) || String(error));
}

addEventListener('error', ({ error, message }) => logError(error ?? message));
addEventListener('unhandledrejection', ({ reason }) => logError(reason));
if (computer.accent) document.documentElement.style.setProperty('--system-accent', computer.accent);
await attempt(() => connection.load());
mount(App, { target: document.body });
void drawn().then(startTheRest);
