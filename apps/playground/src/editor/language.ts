import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { linter, type Diagnostic } from '@codemirror/lint';
import { StateEffect, type Extension } from '@codemirror/state';
import { activateHover, hoverTooltip, keymap, type EditorView, type Tooltip } from '@codemirror/view';
import { el } from '@rl/viewer';
import type { Description, LanguageService } from './language-service.js';
import type { Question } from './language-worker.js';

const STARTED = StateEffect.define();
/** CodeMirror's icons, for the kinds of name that TypeScript calls something else. */
const ICONS: Readonly<Record<string, string>> = {
  alias: 'variable',
  const: 'constant',
  let: 'variable',
  module: 'namespace',
  parameter: 'variable',
  string: 'text',
  var: 'variable',
};

const render = ({ signature, documentation }: Description): HTMLElement =>
  el('div', { class: 'cm-description' }, el('code', {}, signature), documentation !== '' && el('p', {}, documentation));

/** Type errors, types on hover and completion. They come from a worker of some megabytes, which loads on demand. */
export class Language {
  private worker?: Worker;

  /** `onReport` hears, in a sentence, how the check of the types stands. */
  constructor(private readonly onReport: (text: string, isBad: boolean) => void) {}

  readonly extension: Extension = [
    linter((view) => this.lint(view), {
      delay: 400,
      needsRefresh: ({ transactions }) => transactions.some(({ effects }) => effects.some((one) => one.is(STARTED))),
    }),
    hoverTooltip((view, at) => this.hover(view, at), { hideOnChange: true }),
    autocompletion({ override: [(context) => this.complete(context)] }),
    keymap.of([{ key: 'F1', run: describeAtCursor }]),
  ];

  /** Loads the worker, unless that is done. */
  start(view: EditorView): void {
    if (this.worker) return;
    this.worker = new Worker(new URL('./language-worker.ts', import.meta.url), { type: 'module' });
    this.worker.addEventListener('error', (event) => {
      if (!(event instanceof ErrorEvent)) this.onReport('The types did not load. Check and Train still work.', true);
    });
    this.onReport('Loading the types…', false);
    view.dispatch({ effects: STARTED.of(null) });
  }

  /** The answer is `undefined` before the start, and if TypeScript fails on the code. */
  private ask<Method extends keyof LanguageService>(
    method: Method,
    ...values: Parameters<LanguageService[Method]>
  ): Promise<ReturnType<LanguageService[Method]> | undefined> {
    if (this.worker === undefined) return Promise.resolve(undefined);
    const { port1, port2 } = new MessageChannel();
    this.worker.postMessage({ method, values } satisfies Question, [port2]);
    return new Promise((resolve) => {
      port1.onmessage = ({ data }) => {
        port1.close();
        resolve(data);
      };
    });
  }

  private async lint(view: EditorView): Promise<Diagnostic[]> {
    const { doc } = view.state;
    const errors = await this.ask('errors', doc.toString());
    if (errors === undefined || doc !== view.state.doc) return [];
    const [first] = errors;
    const count = errors.length === 1 ? '1 error' : `${errors.length} errors`;
    if (first) this.onReport(`TypeScript finds ${count}, from line ${doc.lineAt(first.from).number}.`, true);
    else this.onReport('TypeScript finds no errors.', false);
    return errors.map((error) => ({ ...error, severity: 'error' }));
  }

  private async hover(view: EditorView, at: number): Promise<Tooltip | null> {
    const found = await this.ask('describe', view.state.doc.toString(), at);
    return found ? { pos: found.from, end: found.to, create: () => ({ dom: render(found) }) } : null;
  }

  private async complete(context: CompletionContext): Promise<CompletionResult | null> {
    const { from, text } = context.matchBefore(/[\w$]*/)!;
    if (!context.explicit && !context.matchBefore(/\.$/) && !/^[a-z_$]/i.test(text)) return null;
    const source = context.state.doc.toString();
    const entries = (await this.ask('complete', source, context.pos)) ?? [];
    const options = entries.map(({ name, kind, rank }): Completion => ({
      label: name,
      type: ICONS[kind] ?? kind,
      // TypeScript ranks what is near as 11, and the globals as 15.
      boost: -(parseInt(rank) || 20),
      info: async () => {
        const found = await this.ask('describeCompletion', source, context.pos, name);
        return found ? render(found) : null;
      },
    }));
    return { from, options, validFor: /^[\w$]*$/ };
  }
}

/** The hover, for the keyboard. It stays until the cursor moves. */
function describeAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, {
    until: ({ selection, docChanged }) => !!selection || docChanged,
  });
  return true;
}
