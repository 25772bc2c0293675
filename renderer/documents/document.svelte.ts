import { createContext } from 'svelte';
import type { TextFile } from '../../core/api/workspace.ts';
import { toFailure } from '../../core/errors.ts';
import type { SubmitDocument } from '../../core/submit/document.ts';
import { basename, dirname } from '../../core/submit/paths.ts';
import type { Edit } from '../../core/text.ts';
import type { TextModel } from '../editor/text-model.svelte.ts';
import { perch } from '../state/bridge.ts';
import { computer } from '../state/computer.ts';
import { remember } from '../state/memory.svelte.ts';
import { notices } from '../state/notices.svelte.ts';
import { fieldsOn, showFirstMarked } from '../ui/field-scope.svelte.ts';
import { isSamePath } from './names.ts';
import { DRAFT_PREFIX, emptyOrigin, type Draft, type Kind, type Origin } from './stored.ts';

/** A document as it will be at some path. */
export interface Copy {
  file: TextFile;
  onsaved(): void;
}

/**
 * What one tab holds. Its text is all there is to it: forms read `doc` and write edits. Another text never takes its
 * place, so work that waits for the user, the disk or the pool can only ever come back to the document that began it.
 */
export abstract class Document {
  abstract readonly kind: Kind;
  abstract readonly doc: SubmitDocument;
  /** What it is called until it is saved. */
  protected abstract readonly untitled: string;
  readonly id: string;
  readonly number: number;
  readonly model: TextModel;
  origin: Origin = $state.raw(emptyOrigin);
  /** The step or section on show. */
  page: string | undefined = $state();
  /** The file as it now is, when something else has changed it. */
  changedOnDisk: TextFile | undefined = $state.raw();
  isGoneFromDisk: boolean = $state(false);
  isClosed: boolean = false;
  #writing: Promise<unknown> = Promise.resolve();
  #stopStoring: (() => void) | undefined;

  readonly path: string | undefined = $derived(this.origin.path);
  readonly folder: string = $derived(
    this.path ? dirname(this.path, computer.platform) : (this.origin.folder ?? computer.documents),
  );
  readonly isChanged: boolean = $derived.by(() => this.text !== this.origin.text);

  constructor(id: string, { origin, page, number = 1 }: Draft, model: TextModel) {
    this.id = id;
    this.number = number;
    this.model = model;
    this.origin = origin;
    this.page = page;
  }

  /** The name that Save as offers. */
  abstract get fileName(): string;

  abstract copyAt(path: string): Promise<Copy>;

  abstract copyToClipboard(): Promise<void>;

  get text(): string {
    return this.model.text;
  }

  get name(): string {
    if (this.path) return basename(this.path, computer.platform);
    return this.number > 1 ? `${this.untitled} ${this.number}` : this.untitled;
  }

  /** Whether it holds anything that is nowhere else, be it only a half-typed field. */
  get isUnsaved(): boolean {
    const isTextAtRisk = this.path ? this.isChanged || this.isGoneFromDisk : this.isChanged && this.text.trim() !== '';
    return isTextAtRisk || fieldsOn(this.id).some(({ isUnwritten }) => isUnwritten);
  }

  protected get stored(): Draft {
    return { kind: this.kind, text: this.text, origin: this.origin, page: this.page, number: this.number };
  }

  isAt(path: string): boolean {
    return this.path !== undefined && isSamePath(this.path, path, computer.platform);
  }

  /** Whether the ranges and fixes of its problems apply to the text as it stands. */
  get isChecked(): boolean {
    return true;
  }

  showPage(name: string): void {
    this.page = name;
    this.model.side = 'forms';
  }

  edit(edits: readonly Edit[]): void {
    this.model.edit(edits);
  }

  /** For edits that must wait for the disk. They reach the text one after another. `work` must not fail. */
  writeInTurn(work: () => Promise<void>): void {
    this.#writing = this.#writing.then(work);
  }

  async editsWritten(): Promise<void> {
    await this.#writing;
  }

  /**
   * Waits for the text to say all that the forms show. If a marked field keeps it from that, the user is taken there,
   * and told that nothing was `done`, such as "saved".
   */
  async isWritten(done: string): Promise<boolean> {
    const marked = showFirstMarked(fieldsOn(this.id));
    if (marked) notices.show(`Not ${done}. Correct the marked field, or press Esc in it to keep what it held.`, 'info');
    else await this.#writing;
    return !marked;
  }

  async lookAtDisk(): Promise<void> {
    const { origin } = this;
    if (!origin.path) return;
    const found = await perch.readTextFile(origin.path).catch(toFailure);
    if (this.origin !== origin) return;
    this.isGoneFromDisk = 'code' in found && found.code === 'file-missing';
    // A file that can't be read may be half written, which is no reason to interrupt: Save looks again.
    this.changedOnDisk = 'code' in found || found.text === origin.text ? undefined : found;
  }

  /** Reloading can be undone. */
  settleChangeOnDisk(choice: 'reload' | 'keep'): void {
    const file = this.changedOnDisk;
    if (!file) return;
    if (choice === 'reload') this.model.replace(file.text);
    this.belongTo(file);
  }

  belongTo(file: TextFile): void {
    this.origin = file;
    this.changedOnDisk = undefined;
    this.isGoneFromDisk = false;
  }

  /** Stores the draft at every change from now on, so that it outlives a crash. */
  keep(): void {
    this.#stopStoring = $effect.root(() => {
      $effect.pre(() => remember(DRAFT_PREFIX + this.id, this.stored));
    });
  }

  close(): void {
    this.isClosed = true;
    this.#stopStoring?.();
    remember(DRAFT_PREFIX + this.id, undefined);
    this.model.destroy();
  }
}

/** The document that a component is part of. */
export const [useDocument, provideDocument] = createContext<Document>();
