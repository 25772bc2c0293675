import type { SiteRule } from '../policy/decide.ts';
import type { Submitter } from '../submit/world.ts';
import { readSettings } from './settings.ts';
import { submitRequirements, type SubmitRequirement } from './submit-requirements.ts';
import { systemRules } from './system-rules.ts';
import { readTransforms } from './transforms/index.ts';
import type { Transform } from './transforms/transform.ts';

/** All the rules that a scheduler holds a job to. */
export interface Site {
  transforms: readonly Transform[];
  requirements: readonly SubmitRequirement[];
  limits: readonly SiteRule[];
  /** The first few lines of the text that could not be read or followed. */
  problems: string[];
}

const MOST_PROBLEMS = 3;

/** The rules change far less often than the job does. */
let latest: { text: string; version: string; site: Site } | undefined;

export function siteOf({ siteRules: text = '', version }: Pick<Submitter, 'siteRules' | 'version'>): Site {
  if (latest?.text === text && latest.version === version) return latest.site;
  const settings = readSettings(text, version);
  const site = {
    transforms: readTransforms(settings),
    requirements: submitRequirements(settings),
    limits: systemRules(settings),
    problems: settings.problems.slice(0, MOST_PROBLEMS).map(({ line, message }) => `Line ${line}: ${message}`),
  };
  latest = { text, version, site };
  return site;
}
