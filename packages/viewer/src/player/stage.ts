import { paintPicture, type Picture } from '@rl/envs/replay';
import { el, setText } from '../dom.js';

/** The stage takes its picture's shape within these ratios of width to height, so that its controls stay in view. */
const RATIO = { least: 1, most: 2.5 };

/** Shows one picture, as large as there is room for and as sharp as the screen allows. */
export class Stage {
  private readonly canvas = el('canvas', { role: 'img', hidden: true });
  private readonly note = el('p', { class: 'note' });
  readonly element: HTMLElement = el('div', { class: 'stage' }, this.canvas, this.note);
  private picture?: Picture;

  constructor() {
    new ResizeObserver(() => this.paint()).observe(this.element);
  }

  /** `description` stands for the picture to someone who cannot see it. Without a picture, it is shown as a note. */
  show(picture: Picture | undefined, description: string): void {
    this.picture = picture;
    this.canvas.hidden = picture === undefined;
    this.note.hidden = picture !== undefined;
    setText(this.note, picture === undefined ? description : '');
    if (picture === undefined) return;
    this.canvas.setAttribute('aria-label', description);
    this.element.style.aspectRatio = String(
      Math.min(Math.max(picture.width / picture.height, RATIO.least), RATIO.most),
    );
    this.paint();
  }

  /** Shows a sentence in place of a picture. */
  showNote(text: string): void {
    this.show(undefined, text);
  }

  private paint(): void {
    const { canvas, element, picture } = this;
    const room = element.getBoundingClientRect();
    if (picture === undefined || room.width === 0) return;
    const fit = Math.min(room.width / picture.width, room.height / picture.height);
    const width = Math.max(1, Math.round(picture.width * fit * devicePixelRatio));
    const height = Math.max(1, Math.round(picture.height * fit * devicePixelRatio));
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    canvas.style.width = `${picture.width * fit}px`;
    canvas.style.height = `${picture.height * fit}px`;
    const context = canvas.getContext('2d')!;
    context.setTransform(width / picture.width, 0, 0, height / picture.height, 0, 0);
    context.clearRect(0, 0, picture.width, picture.height);
    paintPicture(picture, context);
  }
}
