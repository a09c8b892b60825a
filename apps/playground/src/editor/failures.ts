/* What went wrong when a game ran, shown under its line until the code changes. */
import { StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, EditorView, WidgetType, type DecorationSet } from '@codemirror/view';
import { el } from '@rl/viewer';
import type { Problem } from '../sandbox/index.js';

class Failure extends WidgetType {
  constructor(private readonly message: string) {
    super();
  }

  override toDOM(): HTMLElement {
    return el('div', { class: 'cm-failure' }, this.message);
  }
}

const FAILED_LINE = Decoration.line({ class: 'cm-failedLine' });

function decorate(doc: Text, problems: readonly Problem[]): DecorationSet {
  const ranges = problems.flatMap(({ message, line }) => {
    if (line === undefined) return [];
    const { from, to } = doc.line(line);
    return [
      FAILED_LINE.range(from),
      Decoration.widget({ widget: new Failure(message), block: true, side: 1 }).range(to),
    ];
  });
  return Decoration.set(ranges, true);
}

/** Replaces the failures that are shown. */
export const setFailures = StateEffect.define<readonly Problem[]>();

export const failures = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { effects, docChanged, newDoc }) {
    for (const effect of effects) if (effect.is(setFailures)) return decorate(newDoc, effect.value);
    return docChanged ? Decoration.none : shown;
  },
  provide: (field) => EditorView.decorations.from(field),
});
