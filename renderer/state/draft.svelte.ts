import type { Encoding, TextFile } from '../../core/api/workspace.ts';
import { newJobText } from '../../core/builders/new-job.ts';
import { withJobDefaults } from '../../core/presets/presets.ts';
import { parseDocument, type SubmitDocument } from '../../core/submit/document.ts';
import { commandValue, findCommand, findQueue, setCommands } from '../../core/submit/edit.ts';
import { basename, dirname, relative } from '../../core/submit/paths.ts';
import type { Edit, Range } from '../../core/text.ts';
import { submitLanguage } from '../editor/submit-language.ts';
import { TextModel } from '../editor/text-model.svelte.ts';
import { computer } from './computer.ts';
import { recall, remember } from './memory.ts';
import { presets } from './site-file.ts';

/** What a draft started from or was last saved as. An untitled one has no path, but may have found its folder. */
export interface Origin {
  text: string;
  encoding: Encoding;
  path?: string;
  folder?: string;
}

export const blankOrigin: Origin = {
  text: withJobDefaults(newJobText, presets.jobDefaults, 'site'),
  encoding: 'utf-8',
};

/** The job being built. Its text is the only document; every form reads `doc` and writes edits. */
class Draft {
  readonly model = new TextModel('Submit file', submitLanguage);
  origin: Origin = $state.raw(blankOrigin);
  /** Rises whenever another job takes this one's place, so that forms can start afresh. */
  readonly generation: number = $derived(this.model.generation);
  /** The commands of the field in focus. */
  lit: readonly string[] = $state.raw([]);

  readonly text: string = $derived(this.model.text);
  readonly doc: SubmitDocument = $derived(parseDocument(this.text));
  readonly path: string | undefined = $derived(this.origin.path);
  readonly name: string = $derived(this.path ? basename(this.path, computer.platform) : 'New job');
  readonly folder: string = $derived(
    this.path ? dirname(this.path, computer.platform) : (this.origin.folder ?? computer.documents),
  );
  readonly isChanged: boolean = $derived(this.text !== this.origin.text);
  readonly isBlank: boolean = $derived(!this.path && this.text === blankOrigin.text);
  /** The command under the editor's caret. */
  readonly commandAtCaret: string | undefined = $derived.by(() => {
    const { caret } = this.model;
    if (caret === undefined) return undefined;
    const statement = this.doc.statements.find(({ range }) => range.from <= caret && caret <= range.to);
    return statement?.kind === 'command' ? statement.key : statement?.kind === 'queue' ? 'queue' : undefined;
  });

  /** The text comes first: only it can fail, and Save must never find one job's text under another's path. */
  start(origin: Origin | TextFile, text: string = origin.text): void {
    this.model.load(text);
    this.origin = origin;
  }

  edit(edits: readonly Edit[]): void {
    this.model.edit(edits);
  }

  value(command: string): string | undefined {
    return commandValue(this.doc, command);
  }

  set(values: Record<string, string | undefined>): void {
    this.edit(setCommands(this.doc, values));
  }

  /** A picked file's path as the submit file should name it. An untitled draft settles beside the first one. */
  relative(path: string): string {
    const { platform } = computer;
    if (!this.path && !this.origin.folder) this.origin = { ...this.origin, folder: dirname(path, platform) };
    return relative(this.folder, path, platform) || '.';
  }

  rangeOf(command: string): Range | undefined {
    return (command === 'queue' ? findQueue(this.doc) : findCommand(this.doc, command))?.range;
  }

  /** Puts the caret on a command's line in the editor. */
  reveal(command: string): void {
    const range = this.rangeOf(command);
    if (range) this.model.select({ from: range.to, to: range.to });
  }
}

export const draft = new Draft();

const kept = recall('draft', { origin: blankOrigin, text: '', isBlank: true });
// A job that was never begun takes the site's defaults of today.
if (kept.isBlank) draft.start(blankOrigin);
else draft.start(kept.origin, kept.text);

$effect.root(() => {
  $effect(() => remember('draft', { origin: draft.origin, text: draft.text, isBlank: draft.isBlank }));
});
