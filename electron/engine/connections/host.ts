import type { Prompt, PromptAnswer } from '../../../core/api/connections.ts';
import type { EngineEvents } from '../../../core/api/window.ts';
import type { CodePage } from '../../../core/code-pages.ts';
import type { DamagedHistory } from '../../../core/study/history/news.ts';
import type { Keychain } from '../transport/ssh/secrets.ts';
import type { SshSetup } from '../transport/ssh/setup.ts';

/** What the engine needs from the window or command that runs it. */
export interface Host {
  /** The data folder. */
  home: string;
  keychain: Keychain;
  /** In place of this user's own. */
  ssh?: SshSetup;
  /** In place of this computer's own. */
  siteFile?: string;
  /** Of the user's "ANSI" files, in place of the one that is remembered for each. */
  codePage?: CodePage;
  ask(prompt: Prompt): Promise<PromptAnswer>;
  onDamagedHistory?: (news: DamagedHistory) => void;
  emit<Name extends keyof EngineEvents>(name: Name, payload: EngineEvents[Name]): void;
}
