import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const tint = (color: string, percent: number): string => `color-mix(in srgb, var(${color}) ${percent}%, transparent)`;

const COLORS = HighlightStyle.define([
  { tag: [tags.keyword, tags.self], color: 'var(--code-keyword)' },
  { tag: [tags.string, tags.regexp], color: 'var(--code-string)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--code-number)' },
  { tag: [tags.typeName, tags.className], color: 'var(--code-type)' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: 'var(--code-function)' },
  { tag: tags.comment, color: 'var(--muted)' },
]);

const PARTS = EditorView.theme({
  '&': {
    height: 'clamp(24rem, 100vh - 25rem, 48rem)',
    border: '1px solid var(--edge)',
    borderRadius: '10px',
    background: 'var(--well)',
    fontSize: 'clamp(0.75rem, 3vw, 0.8125rem)',
  },
  '&.cm-focused': { outline: '3px solid var(--accent)', outlineOffset: '2px' },
  '.cm-scroller': { borderRadius: '9px', fontFamily: 'var(--mono)', lineHeight: '1.55' },
  '.cm-content': { padding: '0.5rem 0', caretColor: 'var(--text)' },
  // The rest of a line that wraps is indented, so that it does not read as a statement.
  '.cm-line': { paddingLeft: 'calc(6px + 5ch)', textIndent: '-5ch' },
  '.cm-content ::selection': { background: 'var(--code-selection)' },
  '.cm-gutters': { border: 'none', background: 'var(--well)', color: 'var(--muted)' },
  '.cm-activeLine, .cm-activeLineGutter': { background: 'none' },
  '&.cm-focused .cm-activeLine': { background: tint('--accent', 7) },
  '.cm-foldPlaceholder': {
    minHeight: '0',
    marginLeft: '0.6rem',
    padding: '0 0.4rem',
    border: '1px solid var(--edge)',
    background: 'var(--card)',
    color: 'var(--accent)',
    font: '1em/1.3 var(--sans)',
    whiteSpace: 'nowrap',
  },
  '.cm-line.cm-failedLine, &.cm-focused .cm-line.cm-failedLine': { background: tint('--bad', 10) },
  '.cm-failure': {
    padding: '0.3rem 0.6rem',
    borderLeft: '3px solid var(--bad)',
    background: 'var(--card)',
    color: 'var(--bad)',
    fontFamily: 'var(--sans)',
    whiteSpace: 'pre-wrap',
  },
  '.cm-tooltip': {
    maxWidth: 'min(36rem, 90vw)',
    border: '1px solid var(--edge)',
    borderRadius: '6px',
    background: 'var(--card)',
    color: 'var(--text)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--mono)' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent)', color: 'var(--on-accent)' },
  '.cm-tooltip.cm-completionInfo': { padding: '0' },
  '.cm-description': { display: 'grid', gap: '0.4rem', maxHeight: '16rem', padding: '0.4rem 0.6rem', overflow: 'auto' },
  '.cm-description code': { fontSize: '1em', whiteSpace: 'pre-wrap' },
  '.cm-description p': { color: 'var(--muted)' },
  '.cm-panels': {
    borderColor: 'var(--edge)',
    borderRadius: '9px 9px 0 0',
    background: 'var(--card)',
    color: 'inherit',
  },
  '.cm-panels :is(.cm-button, .cm-textfield)': {
    minHeight: '1.75rem',
    border: '1px solid var(--edge)',
    borderRadius: '6px',
    background: 'var(--card)',
    fontSize: '0.85rem',
  },
  '.cm-panel.cm-search label': { display: 'inline-flex', alignItems: 'center', fontSize: '0.85rem' },
  '.cm-panel.cm-search [name=close]': { minHeight: '1.75rem', padding: '0 0.5rem' },
  '.cm-searchMatch': { outline: '1px solid var(--warning)', background: 'none' },
  '.cm-panel.cm-panel-lint ul [aria-selected]': { background: 'var(--code-selection)', color: 'inherit' },
});

/** The editor in the page's colours, which follow the light and the dark theme. */
export const theme: Extension = [PARTS, syntaxHighlighting(COLORS)];
