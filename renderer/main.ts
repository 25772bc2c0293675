import { mount } from 'svelte';
import App from './App.svelte';
import { analysis } from './state/analysis.svelte.ts';
import { perch } from './state/bridge.ts';
import { computer } from './state/computer.ts';
import { connection } from './state/connection.svelte.ts';
import { draft } from './state/draft.svelte.ts';
import { history } from './state/history.svelte.ts';
import { late } from './state/late.svelte.ts';
import { attempt } from './state/notices.svelte.ts';
import { recentFiles } from './state/recent-files.svelte.ts';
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
  analysis.follow();
  if (recentFiles.paths.length) recentFiles.listInMenu();
  void attempt(() => connection.resume());
  draft.model.assist((await late.load()).assist);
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
