import { defaultKeymap, history, isolateHistory, redo, redoDepth, undo, undoDepth } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { openSearchPanel, search, searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, Transaction, type Extension } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, type ViewUpdate } from '@codemirror/view';
import { flushSync } from 'svelte';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { editBetween, type Edit, type Range } from '../../core/text.ts';
import { fieldInUse } from '../ui/field-scope.svelte.ts';
import { losslessLineEnds } from './line-ends.ts';
import { lightLines, litLines } from './lit-lines.ts';
import { theme } from './theme.ts';

/** A text that forms and an editor change together, with one undo history. It outlives whatever shows it. */
export class TextModel {
  text: string = $state('');
  /** Where the user's caret is, while it is in the editor. */
  caret: number | undefined = $state();
  canUndo: boolean = $state(false);
  canRedo: boolean = $state(false);
  /** What shows in a window that is too narrow for both. */
  side: 'forms' | 'text' = $state('forms');
  /** Rises whenever another text takes this one's place. */
  generation: number = $state(0);
  readonly view = new EditorView();
  readonly #base: Extension;
  readonly #helpers = new Compartment();
  #help: Extension = [];

  constructor(label: string, language: Extension) {
    this.#base = [
      language,
      theme,
      losslessLineEnds,
      litLines,
      lineNumbers(),
      // Typing in a form edits scattered places, yet a burst of it is one thing to undo.
      history({ joinToEvent: (transaction, isAdjacent) => isAdjacent || transaction.isUserEvent('input.type.form') }),
      search({ top: true }),
      keymap.of([...searchKeymap, ...defaultKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      // A dropped file is for the window to open or attach, not for the editor to paste.
      EditorView.domEventHandlers({ drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => this.#follow(update)),
    ];
    this.load('');
  }

  /** Adds completion and help, which load after the window is up. */
  assist(help: Extension): void {
    this.#help = help;
    this.view.dispatch({ effects: this.#helpers.reconfigure(help) });
  }

  /** Starts again from another text, with nothing to undo. If that throws, the present text stands. */
  load(text: string): void {
    const before = this.view.state;
    try {
      this.view.setState(EditorState.create({ doc: text, extensions: [this.#base, this.#helpers.of(this.#help)] }));
    } catch (error) {
      this.view.setState(before);
      throw error;
    }
    this.text = text;
    this.generation++;
    this.caret = undefined;
    this.canUndo = this.canRedo = false;
  }

  edit(edits: readonly Edit[]): void {
    if (!edits.length) return;
    const isTyping = document.activeElement?.matches('textarea, input:not([type=checkbox], [type=radio])');
    this.view.dispatch({
      changes: edits,
      userEvent: isTyping ? 'input.type.form' : 'input.form',
      // An entry is one thing to undo, however slowly it is typed.
      annotations: isTyping ? Transaction.time.of(fieldInUse()?.startedAt ?? Date.now()) : isolateHistory.of('full'),
    });
  }

  /** Changes the whole text in a way that can be undone. */
  replace(text: string): void {
    if (text !== this.text) this.edit([editBetween(this.text, text)]);
  }

  undo(): void {
    undo(this.view);
  }

  redo(): void {
    redo(this.view);
  }

  find(): void {
    this.#reveal();
    openSearchPanel(this.view);
  }

  light(ranges: readonly Range[]): void {
    const scroll = ranges[0] ? [EditorView.scrollIntoView(ranges[0].from, { yMargin: 42 })] : [];
    this.view.dispatch({ effects: [lightLines.of(ranges), ...scroll] });
  }

  select({ from, to }: Range): void {
    const end = this.text.length;
    this.#reveal();
    this.view.dispatch({ selection: { anchor: Math.min(from, end), head: Math.min(to, end) }, scrollIntoView: true });
    this.view.focus();
  }

  /** The diagnostics must be of the present text. */
  underline(diagnostics: readonly Diagnostic[]): void {
    const { text } = this;
    const marks = diagnostics.map(({ range, severity, message, fixes = [] }) => ({
      from: Math.min(range.from, text.length),
      to: Math.min(range.to, text.length),
      severity,
      message,
      actions: fixes.map(({ label, edits }) => ({ name: label, apply: () => this.text === text && this.edit(edits) })),
    }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  /** A hidden editor cannot take the focus. */
  #reveal(): void {
    if (!this.view.dom.checkVisibility()) flushSync(() => (this.side = 'text'));
  }

  #follow({ docChanged, selectionSet, focusChanged, state, view }: ViewUpdate): void {
    if (docChanged) {
      this.text = state.doc.toString();
      this.canUndo = undoDepth(state) > 0;
      this.canRedo = redoDepth(state) > 0;
    }
    if (selectionSet || focusChanged) this.caret = view.hasFocus ? state.selection.main.head : undefined;
  }
}
