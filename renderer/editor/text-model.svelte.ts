import { defaultKeymap, history, isolateHistory, redo, redoDepth, undo, undoDepth } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { openSearchPanel, search, searchKeymap } from '@codemirror/search';
import { Compartment, Transaction, type EditorState, type Extension } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, type ViewUpdate } from '@codemirror/view';
import { flushSync, untrack } from 'svelte';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { editBetween, type Edit, type Range } from '../../core/text.ts';
import { fieldInUse, type Keeper } from '../ui/field-scope.svelte.ts';
import { losslessLineEnds } from './line-ends.ts';
import { lightLines, litLines } from './lit-lines.ts';
import { theme } from './theme.ts';

/** A text that forms and an editor change together, with one undo history. It outlives whatever shows it. */
export class TextModel {
  text: string;
  /** Where the user's caret is, while it is in the editor. */
  caret: number | undefined = $state();
  canUndo: boolean = $state(false);
  canRedo: boolean = $state(false);
  /** What shows in a window that is too narrow for both. */
  side: 'forms' | 'text' = $state('forms');
  readonly #extensions: Extension;
  readonly #helpers = new Compartment();
  #view: EditorView | undefined;
  #scroll: ReturnType<EditorView['scrollSnapshot']> | undefined;

  /** For the text's forms. Its history goes back with it, so that Undo can't bring back half of a refused entry. */
  readonly keeper: Keeper<{ state: EditorState; shown: Pick<TextModel, 'text' | 'canUndo' | 'canRedo'> }> = {
    get: () => ({ state: this.view.state, shown: { text: this.text, canUndo: this.canUndo, canRedo: this.canRedo } }),
    put: ({ state, shown }) => {
      const { view } = this;
      if (state.doc === view.state.doc) return;
      const { scrollTop } = view.scrollDOM;
      view.setState(state);
      view.scrollDOM.scrollTop = scrollTop;
      Object.assign(this, shown);
    },
    isSame: (a, b) => a.state.doc === b.state.doc,
  };

  constructor(label: string, language: Extension, text: string) {
    this.text = $state(text);
    this.#extensions = [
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
      EditorView.domEventHandlers({
        // A dropped file is for the window to open or attach, not for the editor to paste.
        drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length),
        scroll: (_, view) => void (view.dom.checkVisibility() && (this.#scroll = view.scrollSnapshot())),
      }),
      EditorView.updateListener.of((update) => this.#follow(update)),
      this.#helpers.of([]),
    ];
  }

  /** Made when it is first needed, so that a tab that is never looked at costs no editor. */
  get view(): EditorView {
    return (this.#view ??= new EditorView({ doc: untrack(() => this.text), extensions: this.#extensions }));
  }

  /** An attachment that shows the editor in an element, scrolled as it was left. */
  readonly showIn = (place: Element): (() => void) => {
    place.append(this.view.dom);
    untrack(() => this.#scroll && this.view.dispatch({ effects: this.#scroll }));
    return () => (this.caret = undefined);
  };

  destroy(): void {
    this.#view?.destroy();
  }

  /** Adds completion and help, which load after the window is up. */
  assist(help: Extension): void {
    this.view.dispatch({ effects: this.#helpers.reconfigure(help) });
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

  #follow({ changes, docChanged, selectionSet, focusChanged, state, view }: ViewUpdate): void {
    if (docChanged) {
      this.text = state.doc.toString();
      this.#scroll = this.#scroll?.map(changes);
      this.canUndo = undoDepth(state) > 0;
      this.canRedo = redoDepth(state) > 0;
    }
    if (selectionSet || focusChanged) this.caret = view.hasFocus ? state.selection.main.head : undefined;
  }
}
