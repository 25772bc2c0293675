import type { Diagnostic } from '../../core/diagnostic.ts';
import { checkRules } from '../../core/site/checks/run.ts';
import { readSettings, type Settings } from '../../core/site/settings.ts';
import type { SubmitDocument } from '../../core/submit/document.ts';
import { basename } from '../../core/submit/paths.ts';
import type { Edit, Range } from '../../core/text.ts';
import { configLanguage } from '../editor/config-language.ts';
import { TextModel } from '../editor/text-model.svelte.ts';
import { analysis } from './analysis.svelte.ts';
import { computer } from './computer.ts';
import { recall, remember } from './memory.ts';

/** What the rules started from or were last saved as. */
export interface RulesOrigin {
  text: string;
  path?: string;
}

export const blankRules: RulesOrigin = { text: '' };

/** The configuration text on the Pool rules screen. Its forms read `text` and write edits; no pool is changed. */
class SiteRules {
  readonly model = new TextModel('Configuration', configLanguage);
  origin: RulesOrigin = $state.raw(blankRules);
  /** Rises whenever other rules take these ones' place, so that forms can start afresh. */
  generation: number = $state(0);
  /** The name of a folder under renderer/rules. */
  section: string = $state('routing');
  /** The text that belongs to the field in focus. */
  lit: readonly Range[] = $state.raw([]);
  /** An HTCondor to read the rules for, in place of the pool's. */
  chosenVersion: string | undefined = $state();

  readonly text: string = $derived(this.model.text);
  readonly version: string = $derived(this.chosenVersion ?? analysis.submitter.version);
  /** As the scheduler sees them. */
  readonly settings: Settings = $derived(readSettings(this.text, this.version));
  readonly doc: SubmitDocument = $derived(this.settings.document);
  readonly diagnostics: Diagnostic[] = $derived(checkRules(this.text, this.version));
  readonly path: string | undefined = $derived(this.origin.path);
  readonly name: string = $derived(this.path ? basename(this.path, computer.platform) : 'Pool rules');
  readonly isChanged: boolean = $derived(this.text !== this.origin.text);

  start(origin: RulesOrigin, text: string = origin.text): void {
    this.origin = origin;
    this.lit = [];
    this.model.load(text);
    this.generation++;
  }

  edit(edits: readonly Edit[]): void {
    this.model.edit(edits);
  }
}

export const siteRules = new SiteRules();

const kept = recall('siteRules', { origin: blankRules, text: '' });
siteRules.start(kept.origin, kept.text);

$effect.root(() => {
  $effect(() => remember('siteRules', { origin: siteRules.origin, text: siteRules.text }));
});
