import { ipcMain, type BrowserWindow } from 'electron';
import { getDotPath, safeParse, type GenericSchema } from 'valibot';
import { toOutcome } from '../../core/api/outcome.ts';
import type { HelpCalls, ShellCalls } from '../../core/api/shell.ts';
import { APP_ORIGIN, windowApi } from '../../core/api/window.ts';
import { PerchError } from '../../core/errors.ts';
import type { EngineProcess } from './engine-process.ts';
import { failureEntry } from './log-entries.ts';
import type { Log } from './log.ts';

/** Answers the window's named calls, once the sender and the payload have been checked. */
export function answerCalls(
  window: BrowserWindow,
  shell: HelpCalls & ShellCalls,
  engine: EngineProcess,
  log: Log,
): void {
  const ownCalls = new Map<string, (payload: never) => unknown>(Object.entries(shell));
  for (const [name, schema] of Object.entries<GenericSchema>(windowApi)) {
    ipcMain.handle(name, async ({ senderFrame }, untrusted: unknown) => {
      const outcome = await toOutcome(() => {
        if (senderFrame !== window.webContents.mainFrame || senderFrame.origin !== APP_ORIGIN) {
          throw new PerchError('wrong-sender', 'Only the Perch window may make this call.');
        }
        const payload = checked(name, schema, untrusted);
        const own = ownCalls.get(name);
        return own ? own(payload as never) : engine.call(name, payload);
      });
      if (!outcome.ok) log.write(`${name} failed, ${failureEntry(outcome.failure)}`);
      return outcome;
    });
  }
}

/** The schema's own message would quote the value, which may be a secret. */
function checked(name: string, schema: GenericSchema, untrusted: unknown): unknown {
  const { output, issues } = safeParse(schema, untrusted);
  if (!issues) return output;
  throw new PerchError(
    'bad-payload',
    `Perch refused “${name}”, since its ${getDotPath(issues[0]) ?? 'value'} is not valid.`,
  );
}
