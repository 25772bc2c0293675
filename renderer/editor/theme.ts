import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const panel = { border: '1px solid var(--line)', backgroundColor: 'var(--card)', color: 'var(--text)' };
const control = { font: 'inherit', background: 'var(--control)', border: '1px solid var(--control-line)' };

export const theme: Extension = [
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: 'var(--muted)' },
      { tag: tags.propertyName, color: 'var(--code-command)' },
      { tag: tags.keyword, color: 'var(--code-keyword)' },
      { tag: tags.string, color: 'var(--code-string)' },
      { tag: tags.number, color: 'var(--code-number)' },
      { tag: tags.macroName, color: 'var(--code-macro)' },
    ]),
  ),
  EditorView.theme({
    '&': { height: '100%', fontSize: '12.5px' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '21px' },
    '.cm-content': { padding: '8px 0', caretColor: 'var(--text)', outline: 'none' },
    // A wrapped line hangs, so that it does not look like the next command.
    '.cm-line': { padding: '0 10px 0 calc(6px + 2ch)', textIndent: '-2ch' },
    '.cm-placeholder': { color: 'var(--muted)', textIndent: '0' },
    '.cm-gutters': { border: 'none', backgroundColor: 'transparent', color: 'var(--muted)' },
    '.cm-lineNumbers .cm-gutterElement': { minWidth: '34px', padding: '0 6px', fontSize: '11px' },
    '.cm-lit': { backgroundColor: 'var(--accent-soft)', boxShadow: 'inset 2px 0 var(--accent)' },
    '.cm-panels': { ...panel, borderWidth: '0 0 1px', fontFamily: 'var(--font)' },
    '.cm-panel.cm-search label': { fontSize: '12px' },
    '.cm-textfield, .cm-button': { ...control, borderRadius: 'var(--radius)', color: 'inherit' },
    '.cm-searchMatch': { backgroundColor: 'var(--warning-soft)', outline: '1px solid var(--warning)' },
    '.cm-tooltip': { ...panel, borderRadius: '6px', boxShadow: 'var(--shadow)', font: '13px/18px var(--font)' },
    '.cm-tooltip-hover, .cm-tooltip.cm-completionInfo': { maxWidth: '360px' },
    '.cm-help, .cm-diagnostic': { padding: '6px 10px', whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' },
    '.cm-diagnosticAction': { ...control, color: 'inherit', padding: '0 6px' },
    '.cm-tooltip.cm-tooltip-autocomplete > ul': { padding: '4px', font: '12.5px/22px var(--mono)' },
    '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '2px 8px', borderRadius: 'var(--radius)' },
    '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent)', color: 'var(--on-accent)' },
    '.cm-completionDetail': { font: '12px var(--font)', marginLeft: '12px' },
  }),
];
