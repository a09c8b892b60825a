import { css } from './css.js';

/** Colours, type and plain elements. Each text colour has a contrast of 4.5 on each ground, and `--edge` one of 3. */
export const THEME = css`
  :root {
    color-scheme: light dark;
    --sans: system-ui, -apple-system, 'Segoe UI', Roboto, Arial, sans-serif;
    --mono: ui-monospace, Consolas, 'Liberation Mono', monospace;
    --gap: clamp(0.75rem, 2.5vw, 1.15rem);
    --page: #f3f5fa;
    --card: #fff;
    --well: #f3f5fa;
    --text: #131b2e;
    --muted: #535f78;
    --line: #dfe4ee;
    --edge: #7f8aa3;
    --accent: #1c62d6;
    --on-accent: #fff;
    --second: #8a3ffc;
    --good: #0a7350;
    --warning: #9a5400;
    --bad: #b42318;
  }

  @media (prefers-color-scheme: dark) {
    :root {
      --page: #090e1a;
      --card: #161f35;
      --well: #0f1729;
      --text: #e9eefa;
      --muted: #a1aec9;
      --line: #27334f;
      --edge: #65749a;
      --accent: #5aa9ff;
      --on-accent: #08142b;
      --second: #d3b1ff;
      --good: #51d6a0;
      --warning: #ffb866;
      --bad: #ff9b92;
    }
  }

  * {
    box-sizing: border-box;
    margin: 0;
  }

  [hidden] {
    display: none !important;
  }

  body {
    max-width: 76rem;
    margin: auto;
    padding: clamp(0.75rem, 3vw, 1.75rem);
    background: var(--page);
    color: var(--text);
    font: 1rem/1.45 var(--sans);
    overflow-wrap: anywhere;
  }

  :focus-visible {
    outline: 3px solid var(--accent);
    outline-offset: 2px;
  }

  h1 {
    font-size: clamp(1.2rem, 4.5vw, 1.6rem);
    letter-spacing: -0.02em;
    line-height: 1.2;
  }

  h2 {
    font-size: 1.05rem;
  }

  h3 {
    font-size: 0.9rem;
  }

  a {
    color: var(--accent);
  }

  code,
  kbd,
  pre {
    font: 0.85em/1.55 var(--mono);
  }

  pre {
    padding: 0.6rem 0.75rem;
    border-radius: 10px;
    background: var(--well);
    white-space: pre-wrap;
  }

  pre code {
    font: inherit;
  }

  kbd {
    padding: 0.05rem 0.35rem;
    border: 1px solid var(--line);
    border-radius: 5px;
    background: var(--well);
    white-space: nowrap;
  }

  table {
    width: 100%;
    border-collapse: collapse;
    font-size: 0.9rem;
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    padding: 0.35rem 0.75rem 0.35rem 0;
    border-top: 1px solid var(--line);
    text-align: left;
    vertical-align: top;
  }

  th {
    color: var(--muted);
    font-weight: 500;
  }

  th[scope='row'] {
    width: 45%;
  }
`;
