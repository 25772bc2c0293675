import * as v from 'valibot';
import { isCodePage } from '../../core/code-pages.ts';
import { ruleNamesIn } from '../../core/admin/checks/name-lists.ts';
import { clashesOf, type InstallClash } from '../../core/admin/install/clashes.ts';
import { snippetName, stampOf } from '../../core/admin/install/install.ts';
import { readSettings, type Settings } from '../../core/pool/settings.ts';
import type { SubmitDocument } from '../../core/submit/document.ts';
import type { Range } from '../../core/text.ts';
import { configLanguage } from '../editor/config-language.ts';
import { TextModel } from '../editor/text-model.svelte.ts';
import { analyst } from '../state/analyst.svelte.ts';
import { perch } from '../state/bridge.ts';
import { connection } from '../state/connection.svelte.ts';
import { Kept } from '../state/memory.svelte.ts';
import { notices } from '../state/notices.svelte.ts';
import { Document, useDocument, type Copy } from './document.svelte.ts';
import type { Draft } from './stored.ts';

const MOST_NAMES_KEPT = 1000;

/** The names of the rules that were copied or saved, which a pool may have by now. */
const handedOut = new Kept('ruleNamesHandedOut', v.array(v.string()), []);
let lastBegun = 0;

/** A pool's configuration, on the Pool rules screen. No pool is changed by it. */
export class RulesDocument extends Document {
  readonly kind = 'rules';
  protected readonly untitled = 'New rules';
  /** The text that belongs to the field in focus. */
  lit: readonly Range[] = $state.raw([]);
  /** An HTCondor to read the rules for, in place of the pool's. */
  chosenVersion: string | undefined = $state();
  /** In seconds. No two texts share it. */
  readonly #begun: number;

  readonly version: string = $derived(this.chosenVersion ?? analyst.submitter.version);
  /** As the scheduler sees them. */
  readonly settings: Settings = $derived(readSettings(this.text, this.version));
  readonly doc: SubmitDocument = $derived(this.settings.document);
  /** The names that a new rule must not get. */
  readonly taken: string[] = $derived([
    ...handedOut.value,
    ...ruleNamesIn(readSettings(connection.snapshot?.submitter.siteRules ?? '', this.version)),
  ]);
  /** Undefined while the pool's rules are not known. */
  readonly clashes: InstallClash[] | undefined = $derived.by(() => {
    const pool = connection.snapshot?.submitter;
    return pool?.siteRules === undefined ? undefined : clashesOf(this.text, this.fileName, pool);
  });

  constructor(id: string, draft: Draft) {
    super(id, draft, new TextModel('Configuration', configLanguage, draft.text));
    this.#begun = draft.begun ?? Math.max(Math.floor(Date.now() / 1000), lastBegun + 1);
    lastBegun = Math.max(lastBegun, this.#begun);
  }

  get stamp(): string {
    return stampOf(this.#begun);
  }

  /** What the text is called on the pool's computers. */
  get fileName(): string {
    return this.path ? this.name : snippetName(this.stamp);
  }

  protected override get stored(): Draft {
    return { ...super.stored, begun: this.#begun };
  }

  async copyAt(path: string): Promise<Copy> {
    // HTCondor can't read UTF-16, or past a byte order mark.
    const encoding = isCodePage(this.origin.encoding) ? this.origin.encoding : 'utf-8';
    return { file: { path, text: this.text, encoding }, onsaved: () => this.#noteHandedOut() };
  }

  async copyToClipboard(): Promise<void> {
    await perch.copyText(this.text);
    this.#noteHandedOut();
    notices.show('Copied the rules.');
  }

  #noteHandedOut(): void {
    const added = ruleNamesIn(this.settings).filter((name) => !handedOut.value.includes(name));
    handedOut.value = [...handedOut.value, ...added].slice(-MOST_NAMES_KEPT);
  }
}

export const useRules = useDocument as () => RulesDocument;
