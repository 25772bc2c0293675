import type { CodePage } from '../../core/code-pages.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { ruleNamesIn } from '../../core/site/checks/name-lists.ts';
import { checkRules } from '../../core/site/checks/run.ts';
import { clashesOf, type Clash } from '../../core/site/clashes.ts';
import { snippetName, stampOf } from '../../core/site/install.ts';
import { readSettings, type Settings } from '../../core/site/settings.ts';
import type { SubmitDocument } from '../../core/submit/document.ts';
import { basename } from '../../core/submit/paths.ts';
import type { Edit, Range } from '../../core/text.ts';
import { configLanguage } from '../editor/config-language.ts';
import { TextModel } from '../editor/text-model.svelte.ts';
import { analysis } from './analysis.svelte.ts';
import { computer } from './computer.ts';
import { connection } from './connection.svelte.ts';
import { recall, remember } from './memory.ts';

/** What the rules started from or were last saved as. */
export interface RulesOrigin {
  text: string;
  path?: string;
  /** Of a file that was opened as "ANSI". Any other is saved as UTF-8. */
  codePage?: CodePage;
}

export const blankRules: RulesOrigin = { text: '' };

const MOST_NAMES_KEPT = 1000;

/** The configuration text on the Pool rules screen. Its forms read `text` and write edits; no pool is changed. */
class SiteRules {
  readonly model = new TextModel('Configuration', configLanguage);
  origin: RulesOrigin = $state.raw(blankRules);
  /** Rises whenever other rules take these ones' place, so that forms can start afresh. */
  readonly generation: number = $derived(this.model.generation);
  /** The name of a folder under renderer/rules. */
  section: string = $state('routing');
  /** The text that belongs to the field in focus. */
  lit: readonly Range[] = $state.raw([]);
  /** An HTCondor to read the rules for, in place of the pool's. */
  chosenVersion: string | undefined = $state();
  /** When these rules were begun, in seconds. No two texts share it. */
  begun: number = $state(0);
  /** The names of the rules that were copied or saved, which a pool may have by now. */
  #handedOut: string[] = $state.raw(recall('ruleNamesHandedOut', []));

  readonly text: string = $derived(this.model.text);
  readonly version: string = $derived(this.chosenVersion ?? analysis.submitter.version);
  /** As the scheduler sees them. */
  readonly settings: Settings = $derived(readSettings(this.text, this.version));
  readonly doc: SubmitDocument = $derived(this.settings.document);
  readonly diagnostics: Diagnostic[] = $derived(checkRules(this.text, this.version));
  readonly path: string | undefined = $derived(this.origin.path);
  readonly name: string = $derived(this.path ? basename(this.path, computer.platform) : 'Pool rules');
  readonly isChanged: boolean = $derived(this.text !== this.origin.text);
  readonly stamp: string = $derived(stampOf(this.begun));
  /** What the text is called on the pool's computers. */
  readonly fileName: string = $derived(this.path ? this.name : snippetName(this.stamp));
  /** The names that a new rule must not get. */
  readonly taken: string[] = $derived([
    ...this.#handedOut,
    ...ruleNamesIn(readSettings(connection.snapshot?.submitter.siteRules ?? '', this.version)),
  ]);
  /** Undefined while the pool's rules are not known. */
  readonly clashes: Clash[] | undefined = $derived.by(() => {
    const pool = connection.snapshot?.submitter;
    return pool?.siteRules === undefined ? undefined : clashesOf(this.text, this.fileName, pool);
  });

  start(origin: RulesOrigin, text: string = origin.text, begun?: number): void {
    this.model.load(text);
    this.origin = origin;
    this.begun = begun ?? Math.max(Math.floor(Date.now() / 1000), this.begun + 1);
    this.lit = [];
  }

  noteHandedOut(): void {
    this.#handedOut = [...new Set([...this.#handedOut, ...ruleNamesIn(this.settings)])].slice(-MOST_NAMES_KEPT);
    remember('ruleNamesHandedOut', this.#handedOut);
  }

  edit(edits: readonly Edit[]): void {
    this.model.edit(edits);
  }
}

export const siteRules = new SiteRules();

const kept = recall<{ origin: RulesOrigin; text: string; begun?: number }>('siteRules', {
  origin: blankRules,
  text: '',
});
siteRules.start(kept.origin, kept.text, kept.text ? kept.begun : undefined);

$effect.root(() => {
  $effect(() => remember('siteRules', { origin: siteRules.origin, text: siteRules.text, begun: siteRules.begun }));
});
