import { homedir } from 'node:os';
import type { Connection } from '../../core/connection.ts';
import type { ConnectionState, Prompt, PromptAnswer } from '../../core/api/connections.ts';
import { transferInWords, type SubmissionEvents } from '../../core/api/submissions.ts';
import type { CodePage } from '../../core/code-pages.ts';
import { damageInWords } from '../../core/study/history/news.ts';
import { PerchError } from '../../core/errors.ts';
import type { Submitter } from '../../core/submit/world.ts';
import type { Engine } from '../engine/engine.ts';
import { dataFolder } from '../engine/home.ts';
import type { Host } from '../engine/connections/host.ts';
import { databaseError } from '../engine/store/database-errors.ts';
import type { Keychain } from '../engine/transport/ssh/secrets.ts';
import { askLine, confirm, isInteractive, showProgress, tell } from './terminal.ts';

export interface EngineOptions {
  acceptHostKey?: boolean;
  codePage?: CodePage;
  onChange?(submission: SubmissionEvents['submissionChanged']): void;
  onConnected?(submitter: Submitter): void;
  onLeftOut?(news: SubmissionEvents['resultsLeftOut']): void;
}

/** Only the window can reach the system's keychain. */
const noKeychain: Keychain = { available: async () => false, get: async () => undefined, set: async () => {} };

async function answer(prompt: Prompt, options: EngineOptions): Promise<PromptAnswer> {
  const { acceptHostKey } = options;
  if (prompt.kind === 'host-key') {
    const news = `Perch has not seen ${prompt.host} before. Its ${prompt.algorithm} key is ${prompt.fingerprint}.`;
    if (!acceptHostKey && !isInteractive) {
      const remedy = 'acceptHostKey' in options ? 'add --accept-host-key' : 'run this once in a terminal, and trust it';
      throw new PerchError('host-key-unknown', `${news} If that is right, ${remedy}.`);
    }
    return acceptHostKey || (await confirm(`${news}\nTrust it?`)) ? { text: '', remember: true } : undefined;
  }
  if (!isInteractive) {
    const message = `${prompt.title}: there is no terminal to ask for “${prompt.label}” on. Run this in a terminal, or use an SSH agent or --key with a key that has no passphrase.`;
    throw new PerchError('no-terminal', message);
  }
  tell(`${prompt.retry ? 'That was not accepted. ' : ''}${prompt.title}`);
  if (prompt.instructions) tell(prompt.instructions);
  const text = await askLine(`${prompt.label}: `, { hidden: !prompt.visible });
  return text === undefined ? undefined : { text, remember: false };
}

/** Runs the engine in this process for as long as `work` takes. */
export async function withEngine<T>(options: EngineOptions, work: (engine: Engine) => Promise<T>): Promise<T> {
  const host: Host = {
    home: dataFolder(process.platform, process.env, homedir()),
    keychain: noKeychain,
    codePage: options.codePage,
    ask: (prompt) => answer(prompt, options),
    onDamagedHistory: (news) => tell(damageInWords(news)),
    emit(name, payload) {
      if (name === 'transferProgress') showProgress(transferInWords(payload as SubmissionEvents['transferProgress']));
      if (name === 'sendingWarning') tell(`Warning: ${payload as SubmissionEvents['sendingWarning']}`);
      if (name === 'connectionChanged') {
        const { state } = payload as { state: ConnectionState };
        if (state.status === 'connected') options.onConnected?.(state.submitter);
      }
      if (name === 'resultsLeftOut') options.onLeftOut?.(payload as SubmissionEvents['resultsLeftOut']);
      if (name === 'submissionChanged') options.onChange?.(payload as SubmissionEvents['submissionChanged']);
    },
  };
  const engine = await (await import('../engine/engine.ts')).createEngine(host);
  try {
    const siteFile = await engine.calls.siteFile();
    if (siteFile.problems.some(({ severity }) => severity === 'error')) {
      tell(`The site file ${siteFile.path} has errors, so some or all of it is not used. "perch site" lists them.`);
    }
    return await work(engine);
  } catch (error) {
    throw databaseError(error, host.home);
  } finally {
    showProgress('');
    await engine.close();
  }
}

export function connectionFor(engine: Engine, chosen: Connection | string): Connection {
  return typeof chosen === 'string' ? engine.connections.get(chosen) : chosen;
}

/** A moved study, or a colleague's exported one, brings its runs along. */
export async function adoptRuns({ calls }: Engine, file: string): Promise<void> {
  const note = (await calls.adoptRuns(file))?.note;
  if (note) tell(note);
}
