import { openSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { isatty, ReadStream } from 'node:tty';

// Packaged for Windows, the command is a windowed program: Electron joins the console's output, but not its keyboard.
const opensKeyboard = process.platform === 'win32' && Boolean(process.versions.electron) && !isatty(0);

/** Someone is there to see a question and to answer it. */
export const isInteractive: boolean = (opensKeyboard || isatty(0)) && isatty(2);

let progress = '';

/** One line on standard error that each call rewrites. Off a terminal it would only fill a log, so there is none. */
export function showProgress(text: string): void {
  if (!process.stderr.isTTY || text === progress) return;
  progress = text;
  process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}`);
}

/** A line for people, on standard error. */
export function tell(text: string): void {
  showProgress('');
  console.error(text);
}

/** Undefined for Ctrl+C or Ctrl+D. */
export async function askLine(question: string, { hidden = false } = {}): Promise<string | undefined> {
  showProgress('');
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const input = opensKeyboard ? new ReadStream(openSync('\\\\.\\CONIN$', 'r+')) : process.stdin;
  const lines = createInterface({ input, output: hidden ? nowhere : process.stderr, terminal: true });
  if (hidden) process.stderr.write(question);
  const answer = await lines.question(question).catch(() => undefined);
  lines.close();
  if (opensKeyboard) input.destroy();
  if (hidden || answer === undefined) process.stderr.write('\n');
  return answer;
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(?:es)?$/i.test((await askLine(`${question} [y/N] `))?.trim() ?? '');
}
