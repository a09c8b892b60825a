import { createHash } from 'node:crypto';
import { DATA_ID } from '../page-data.js';
import { LOGO } from '../style/logo.js';
import { STYLE } from '../style/style.js';

/** What {@link pageHtml} takes. */
export interface PageOptions {
  /** Plain text. */
  readonly title: string;
  /** The `SCRIPT` of a bundle: see scripts/bundle-pages.mjs. */
  readonly script: string;
  /** CSS to follow the shared style. */
  readonly style?: string;
  /** Markup that is there before the script runs. Pass any user's text in it through {@link escapeHtml}. */
  readonly body?: string;
  /** What `pageData()` returns in the page. */
  readonly data?: unknown;
  /** Whether the page may fetch from its own origin. Default false: it can load nothing. */
  readonly connects?: boolean;
}

/** Text, as markup that shows it, in an element or a quoted attribute. */
export const escapeHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** The Content-Security-Policy of a page: its one script runs, and nothing else does. */
export function pagePolicy({ script, connects = false }: Pick<PageOptions, 'script' | 'connects'>): string {
  return [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    ...(connects ? ["connect-src 'self'"] : []),
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}

/** A whole page in one file. */
export function pageHtml(options: PageOptions): string {
  const { title, script, style = '', body = '', data = null } = options;
  // Only a "<" can end the element, and in JSON it occurs only inside strings.
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  return [
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${pagePolicy(options)}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${escapeHtml(title)}</title>`,
    `<link rel="icon" href="${LOGO}">`,
    `<style>${STYLE}${style}</style>`,
    `<body>${body}`,
    `<script type="application/json" id="${DATA_ID}">${json}</script>`,
    `<script>${script}</script>`,
    '</html>\n',
  ].join('\n');
}
