// CodeMirror would normalise line ends. Here a CR stays in the text as a hidden character, so that
// the editor's offsets are the file's own and no byte changes that the user didn't change.
import { EditorSelection, EditorState, type ChangeSpec, type Extension, type Transaction } from '@codemirror/state';
import { Decoration, EditorView, keymap, MatchDecorator, ViewPlugin, type ViewUpdate } from '@codemirror/view';

const carriageReturns = new MatchDecorator({ regexp: /\r/g, decoration: Decoration.replace({}) });

const hideCarriageReturns = ViewPlugin.define(
  (view) => ({
    decorations: carriageReturns.createDeco(view),
    update(update: ViewUpdate) {
      this.decorations = carriageReturns.updateDeco(update, this.decorations);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

/** What keeps each line end that a keystroke or a paste touched whole, and of the file's own kind. */
function repairs({ startState, newDoc, changes }: Transaction): ChangeSpec[] {
  const usesCrlf = startState.doc.line(1).text.endsWith('\r');
  const at = (position: number): string => newDoc.sliceString(Math.max(position, 0), position + 1);
  const found = new Map<number, ChangeSpec>();
  changes.iterChangedRanges((oldFrom, oldTo, from, to) => {
    const removed = startState.sliceDoc(oldFrom, oldTo);
    for (let position = Math.max(from - 1, 0); position <= to; position++) {
      const isNew = position >= from && position < to;
      const remove = { from: position, to: position + 1 };
      if (at(position) === '\r' && position < to && (at(position + 1) !== '\n' || (isNew && !usesCrlf))) {
        found.set(position, remove);
      } else if (at(position) === '\n' && position >= from && at(position - 1) !== '\r') {
        if (removed === '\r' && from === to) found.set(position, remove);
        else if (isNew ? usesCrlf : removed.endsWith('\r')) found.set(position, { from: position, insert: '\r' });
      }
    }
  });
  return [...found.values()];
}

const isFromForm = (transaction: Transaction): boolean =>
  transaction.isUserEvent('input.form') || transaction.isUserEvent('input.type.form');

const keepLineEndsWhole = EditorState.transactionFilter.of((transaction) => {
  const isTyped = ['input', 'delete', 'move'].some((event) => transaction.isUserEvent(event));
  const changes = isTyped && !isFromForm(transaction) ? repairs(transaction) : [];
  return changes.length ? [transaction, { changes, sequential: true }] : transaction;
});

const keepCursorOutOfLineEnds = EditorState.transactionFilter.of((transaction) => {
  const { newDoc, newSelection } = transaction;
  const settle = (position: number): number =>
    position > 0 && newDoc.sliceString(position - 1, position + 1) === '\r\n' ? position - 1 : position;
  const ranges = newSelection.ranges.map(({ anchor, head, goalColumn }) =>
    EditorSelection.range(settle(anchor), settle(head), goalColumn),
  );
  const selection = EditorSelection.create(ranges, newSelection.mainIndex);
  return selection.eq(newSelection) ? transaction : [transaction, { selection, sequential: true }];
});

const stepOverLineEnd =
  (extend: boolean) =>
  (view: EditorView): boolean => {
    const { anchor, head, empty } = view.state.selection.main;
    if (view.state.sliceDoc(head, head + 2) !== '\r\n' || !(extend || empty)) return false;
    view.dispatch({ selection: { anchor: extend ? anchor : head + 2, head: head + 2 }, scrollIntoView: true });
    return true;
  };

export const losslessLineEnds: Extension = [
  EditorState.lineSeparator.of('\n'),
  hideCarriageReturns,
  // Some programs copy a line end as a bare CR.
  EditorView.clipboardInputFilter.of((text) => text.replace(/\r(?!\n)/g, '\n')),
  // Filters run last to first.
  keepCursorOutOfLineEnds,
  keepLineEndsWhole,
  keymap.of(
    ['ArrowRight', 'Mod-ArrowRight'].map((key) => ({ key, run: stepOverLineEnd(false), shift: stepOverLineEnd(true) })),
  ),
];
