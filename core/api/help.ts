import * as v from 'valibot';
import type { Payloads } from './payloads.ts';

export interface HelpCalls {
  /** The versions in use and the end of the log, as text for whoever helps. */
  diagnostics(): Promise<string>;
  showLog(): Promise<void>;
  logPageError(text: string): Promise<void>;
  /** Opens the site file's link. The page cannot name an address of its own. */
  openSiteHelp(): Promise<void>;
}

export const helpPayloads: Payloads<HelpCalls> = {
  diagnostics: v.undefined(),
  showLog: v.undefined(),
  logPageError: v.string(),
  openSiteHelp: v.undefined(),
};
