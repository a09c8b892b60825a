import { acceptCompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { bracketMatching, foldGutter, foldKeymap, indentOnInput } from '@codemirror/language';
import { lintKeymap } from '@codemirror/lint';
import { search, searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { el, setText } from '@rl/viewer';
import type { Problem } from '../sandbox/index.js';
import { failures, setFailures } from './failures.js';
import { Language } from './language.js';
import { foldFirstRegion, regions } from './regions.js';
import { theme } from './theme.js';

const hint = (key: string, effect: string): HTMLElement => el('span', {}, el('kbd', {}, key), ` ${effect} `);
const COMMAND_KEY = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

/** What an {@link Editor} tells its owner. */
export interface EditorListener {
  /** The user has changed the code. */
  onEdit(source: string): void;
  /** The user has pressed the keys for Train. */
  onTrain(): void;
}

/** A TypeScript editor. Tab takes a completion that is on offer, and otherwise moves on to the next control. */
export class Editor {
  private readonly view = new EditorView();
  private readonly types = el('p', { id: 'types', class: 'message' });
  private readonly keys = el(
    'p',
    { id: 'editor-keys', class: 'note' },
    hint(`${COMMAND_KEY}+Enter`, 'train'),
    hint('F1', 'show type'),
    hint('F8', 'next error'),
  );
  readonly element = el(
    'div',
    { class: 'editor' },
    this.view.dom,
    el('div', { class: 'editor-foot' }, this.keys, this.types),
  );
  private readonly extensions: Extension;

  constructor({ onEdit, onTrain }: EditorListener) {
    const language = new Language((text, isBad) => {
      this.types.dataset.tone = isBad ? 'bad' : 'plain';
      setText(this.types, text);
    });
    for (const type of ['focusin', 'pointerenter'])
      this.view.dom.addEventListener(type, () => language.start(this.view));
    const train = (): boolean => {
      onTrain();
      return true;
    };
    this.extensions = [
      [lineNumbers(), foldGutter(), regions, highlightActiveLine(), highlightSpecialChars(), EditorView.lineWrapping],
      [javascript({ typescript: true }), history(), indentOnInput(), bracketMatching(), closeBrackets()],
      [language.extension, search({ top: true }), failures, theme],
      keymap.of([
        { key: 'Tab', run: acceptCompletion },
        { key: 'Mod-Enter', run: train },
      ]),
      keymap.of([closeBracketsKeymap, defaultKeymap, searchKeymap, historyKeymap, foldKeymap, lintKeymap].flat()),
      EditorView.contentAttributes.of({ 'aria-label': 'Game code', 'aria-describedby': 'editor-keys', tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onEdit(state.doc.toString())),
    ];
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Shows another game, with a history of its own. `isFolded` hides its helpers, which code from a link must not do. */
  open(source: string, isFolded: boolean): void {
    this.view.setState(EditorState.create({ doc: source, extensions: this.extensions }));
    this.view.dispatch({ effects: isFolded ? foldFirstRegion(this.view.state) : [] });
    this.view.scrollDOM.scrollTop = 0;
    setText(this.types, '');
  }

  /** Marks the lines at which the game failed, and brings the first into view. */
  markFailures(problems: readonly Problem[]): void {
    this.view.dispatch({ effects: setFailures.of(problems) });
    const line = problems.find((problem) => problem.line !== undefined)?.line;
    if (line !== undefined) this.reveal(line);
  }

  goToLine(line: number): void {
    this.reveal(line);
    this.view.focus();
  }

  /** A cursor that enters a fold opens it. */
  private reveal(line: number): void {
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    const anchor = from + text.length - text.trimStart().length;
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin: 80 }) });
  }
}
