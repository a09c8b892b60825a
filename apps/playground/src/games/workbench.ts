import { button, card, el, Message, setText } from '@rl/viewer';
import { confirmLoss } from '../confirm.js';
import { Editor } from '../editor/editor.js';
import { saveFile } from '../save-file.js';
import { Drafts, draftTitle, type Draft } from './drafts.js';
import { DRAFT_METHODS, type Method, type Starter } from './starters.js';

const FROM_LINK = 'This code came from a link. Read it before you run it.';
const NOT_STORED = 'This browser does not let the page store your code. Download the game before you leave.';

/** What a {@link Workbench} tells its owner. */
export interface WorkbenchListener {
  /** Another game is in the editor. */
  onOpen(): void;
  /** The user has changed the code. */
  onEdit(): void;
  /** The user has pressed the keys for Train. */
  onTrain(): void;
  /** The address that opens this game for someone else. It rejects with a sentence for the user. */
  link(): Promise<string>;
}

/** The list of games and the editor. Nothing here overwrites code: the first edit of a starting point makes a draft. */
export class Workbench {
  private readonly list = el('select', { id: 'game' });
  readonly picker = el('div', { class: 'field' }, el('label', { for: 'game' }, 'Game'), this.list);
  readonly editor = new Editor({ onEdit: (source) => this.edit(source), onTrain: () => this.listener.onTrain() });
  readonly drafts: Drafts;
  readonly element: HTMLElement;
  /** The open game, unless a draft is. Then it is the last that was open. */
  starter: Starter;
  draft?: Draft;
  private readonly ownGames = el('optgroup', { label: 'Your games' });
  private readonly goal = el('p', { class: 'note' });
  private readonly origin = new Message();
  private readonly storage = new Message();
  private readonly sharing = new Message();
  private readonly linkField = el('input', { readonly: true, 'aria-label': 'Link to this game', hidden: true });
  private readonly deleteButton = button('Delete draft', () => void this.deleteDraft(), 'danger');

  constructor(
    private readonly starters: readonly Starter[],
    private readonly listener: WorkbenchListener,
  ) {
    this.starter = starters[0];
    this.drafts = new Drafts({
      onChange: () => this.followOtherTab(),
      onWrite: () => this.storage.show(this.drafts.areStored ? '' : NOT_STORED, 'bad'),
    });
    for (const label of new Set(starters.map(({ group }) => group))) {
      const options = starters.filter(({ group }) => group === label).map(({ id, title }) => new Option(title, id));
      this.list.append(el('optgroup', { label }, ...options));
    }
    this.list.prepend(this.ownGames);
    this.list.addEventListener('change', () => {
      const { value } = this.list;
      this.open(starters.find(({ id }) => id === value) ?? this.drafts.get(Number(value))!);
    });
    const tools = el(
      'div',
      { class: 'row' },
      button('Copy link', () => void this.share(), 'quiet'),
      button('Download game', () => saveFile('game.ts', this.source), 'quiet'),
      this.deleteButton,
    );
    const messages = [this.origin, this.storage, this.sharing].map(({ element }) => element);
    this.element = card(['The game', tools], this.goal, ...messages, this.linkField, this.editor.element);
  }

  get source(): string {
    return (this.draft ?? this.starter).source;
  }

  get title(): string {
    return this.draft ? draftTitle(this.draft) : this.starter.title;
  }

  get methods(): readonly Method[] {
    return this.draft ? DRAFT_METHODS : this.starter.methods;
  }

  open(game: Starter | Draft): void {
    this.draft = 'number' in game ? game : undefined;
    if ('id' in game) this.starter = game;
    this.editor.open(game.source, !this.draft?.isFromLink);
    this.drafts.markOpen(this.draft);
    this.show();
    this.listener.onOpen();
  }

  /** Opens the game that has this code, or else a new draft of it. */
  openCode(code: Omit<Draft, 'number'>): void {
    const known = [...this.starters, ...this.drafts.all()].find(({ source }) => source === code.source);
    this.open(known ?? this.drafts.add(code));
  }

  /** The user has chosen to run the code, so it needs no more warning. */
  accept(): void {
    if (this.draft?.isFromLink) this.draft = this.drafts.put({ ...this.draft, isFromLink: false });
    this.show();
  }

  private edit(source: string): void {
    const { draft, drafts } = this;
    this.draft = draft ? drafts.put({ ...draft, source }) : drafts.add({ source });
    if (draft === undefined) drafts.markOpen(this.draft);
    this.show();
    this.listener.onEdit();
  }

  private followOtherTab(): void {
    const stored = this.drafts.get(this.draft?.number);
    if (stored !== undefined && stored.source !== this.source) return this.open(stored);
    if (this.draft !== undefined && stored === undefined) return this.open(this.starter);
    this.show();
  }

  private async deleteDraft(): Promise<void> {
    const { draft } = this;
    if (!draft || !(await confirmLoss(`Delete the code of ${draftTitle(draft)}? Its runs stay.`, 'Delete'))) return;
    this.drafts.delete(draft);
    this.open(this.starter);
    this.list.focus();
  }

  private async share(): Promise<void> {
    try {
      this.linkField.value = await this.listener.link();
    } catch (error) {
      return this.sharing.show((error as Error).message, 'bad');
    }
    this.linkField.hidden = false;
    try {
      await navigator.clipboard.writeText(this.linkField.value);
      this.sharing.show('The link is copied. It opens the game and its settings as they are now.', 'good');
    } catch {
      // Only a secure page has a clipboard, and its user may refuse it.
      this.sharing.show('The browser did not let the page copy the link. Copy it from here.');
      this.linkField.focus();
      this.linkField.select();
    }
  }

  private show(): void {
    const { draft, starter } = this;
    const options = this.drafts.all().map((own) => new Option(draftTitle(own), String(own.number)));
    this.ownGames.replaceChildren(...options);
    this.ownGames.hidden = options.length === 0;
    this.list.value = draft ? String(draft.number) : starter.id;
    this.deleteButton.hidden = draft === undefined;
    setText(this.goal, draft ? 'This is your draft. It is saved in this browser as you type.' : starter.goal);
    this.origin.show(draft?.isFromLink ? FROM_LINK : '', 'warning');
    this.sharing.show('');
    this.linkField.hidden = true;
  }
}
