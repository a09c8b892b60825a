import { CONTROLS } from './controls.js';
import { CURVES } from './curves.js';
import { LAYOUT } from './layout.js';
import { PLAYER } from './player.js';
import { THEME } from './theme.js';

/** The CSS of the theme and of every component. */
export const STYLE: string = THEME + LAYOUT + CONTROLS + PLAYER + CURVES;

/** Gives this page the shared style, followed by its own. */
export function applyStyle(...own: readonly string[]): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync([STYLE, ...own].join('\n'));
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}
