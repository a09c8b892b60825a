import { button, el, type Stage } from '@rl/viewer';
import type { MatchSetup, MatchView } from '../protocol.js';
import { markUnavailable } from './fields.js';

/** Of more moves than this, only the legal ones are shown, unless they lie as on a board. */
const MOST_SHOWN_MOVES = 24;

/** A button for each move. Those of a board lie on its picture if their places there are known, and otherwise under it. */
export class MovePad {
  readonly element: HTMLElement;
  private readonly grid: HTMLElement;
  private readonly buttons: HTMLElement[];
  /** How many of the moves belong to the grid. */
  private readonly placed: number;

  constructor(
    private readonly setup: MatchSetup,
    private readonly stage: Stage,
    onMove: (move: number) => void,
  ) {
    const { rows, columns } = setup.grid ?? { rows: 0, columns: 0 };
    this.placed = rows * columns;
    this.buttons = setup.moves.map(({ label, value }) => button(label, () => onMove(value)));
    this.grid = el('div', { class: 'moves', hidden: this.placed === 0 }, ...this.buttons.slice(0, this.placed));
    this.grid.style.setProperty('--columns', String(columns));
    const rest = this.buttons.slice(this.placed);
    const named = { role: 'group', 'aria-label': 'Your move' };
    this.element = el(
      'div',
      { class: 'view', ...named },
      stage.element,
      this.grid,
      rest.length > 0 && el('div', { class: 'row' }, ...rest),
    );
    this.show({ legal: [] });
  }

  show({ legal, picture, board }: Pick<MatchView, 'legal' | 'picture' | 'board'>): void {
    const { moves, grid } = this.setup;
    const areMany = moves.length - this.placed > MOST_SHOWN_MOVES;
    this.buttons.forEach((element, place) => {
      const isLegal = legal.includes(moves[place].value);
      markUnavailable(element, !isLegal);
      element.hidden = !isLegal && areMany && element !== document.activeElement;
    });
    const fits = picture && board && board.columns === grid?.columns && [1, board.rows].includes(grid.rows);
    // Moving it again would take the focus from its button.
    if (!fits || this.grid.parentElement === this.stage.element) return;
    this.stage.element.append(this.grid);
    const sizes = { ...board, 'picture-width': picture.width, 'picture-height': picture.height };
    for (const [name, size] of Object.entries(sizes)) this.grid.style.setProperty(`--${name}`, String(size));
  }
}
