/* Folding from `// #region` to `// #endregion`, which keeps a starting point's helpers out of the way. */
import { codeFolding, foldEffect, foldService } from '@codemirror/language';
import type { EditorState, Extension, StateEffect } from '@codemirror/state';
import { el } from '@rl/viewer';

function regionFrom({ doc }: EditorState, lineStart: number): { from: number; to: number } | null {
  const first = doc.lineAt(lineStart);
  if (!first.text.startsWith('// #region')) return null;
  for (let number = first.number + 1; number <= doc.lines; number++) {
    const { text, to } = doc.line(number);
    if (text.startsWith('// #endregion')) return { from: first.to, to };
  }
  return null;
}

export const regions: Extension = [
  foldService.of(regionFrom),
  codeFolding({
    preparePlaceholder: ({ doc }, { from, to }) => doc.lineAt(to).number - doc.lineAt(from).number,
    placeholderDOM: (view, unfold, lines: number) => {
      const element = el('button', { class: 'cm-foldPlaceholder' }, `Show ${lines} ${lines === 1 ? 'line' : 'lines'}`);
      element.addEventListener('click', (event) => {
        unfold(event);
        view.focus();
      });
      return element;
    },
  }),
];

/** The effect that folds the first region, if there is one. */
export function foldFirstRegion(state: EditorState): StateEffect<unknown>[] {
  const start = state.doc.toString().search(/^\/\/ #region/m);
  const region = start < 0 ? null : regionFrom(state, start);
  return region ? [foldEffect.of(region)] : [];
}
