import * as v from 'valibot';
import type { Presets, SiteFileProblem } from '../presets/presets.ts';
import { gives, takes, type Calls } from './call.ts';

export interface SiteFile {
  path: string;
  exists: boolean;
  presets: Presets;
  problems: SiteFileProblem[];
}

const names = v.optional(v.array(v.string()));
const exportSchema = v.object({
  path: v.string(),
  connections: names,
  templates: names,
  name: v.optional(v.string()),
  helpLink: v.optional(v.string()),
  defaultConnection: v.optional(v.string()),
  jobDefaults: v.optional(v.string()),
});

/** What is not given is taken from the present set-up, whole. */
export type ExportRequest = v.InferOutput<typeof exportSchema>;

export const presetApi = {
  /** As it was when Perch started. */
  siteFile: gives<SiteFile>(),
  /** Brings back the site's connections that the user has removed. */
  restoreSiteConnections: gives(),
  /** Gives what the administrator should know of the file that was written. */
  exportSiteFile: takes(exportSchema).gives<string[]>(),
};
export type PresetCalls = Calls<typeof presetApi>;
