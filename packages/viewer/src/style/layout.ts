import { css } from './css.js';
import { LOGO } from './logo.js';

/** The parts of a page: its header, cards, columns, messages, figures and advice. */
export const LAYOUT = css`
  .masthead,
  .heading {
    display: flex;
    flex-wrap: wrap;
    gap: 0.4rem 1rem;
    align-items: center;
    justify-content: space-between;
  }

  .masthead {
    margin-bottom: var(--gap);
  }

  .masthead h1 {
    display: flex;
    gap: 0.65rem;
    align-items: center;
  }

  .masthead h1::before {
    flex: none;
    width: 2rem;
    height: 2rem;
    background: url('${LOGO}');
    content: '';
  }

  .heading {
    min-height: 2rem;
  }

  .card,
  .stack {
    display: flex;
    flex-direction: column;
    gap: 0.75rem;
    min-width: 0;
  }

  .stack {
    gap: var(--gap);
  }

  .card {
    padding: var(--gap);
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--card);
  }

  .row {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem;
    align-items: center;
  }

  .columns {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: var(--gap);
  }

  .columns > .wide {
    grid-column: 1 / -1;
  }

  @media (max-width: 50rem) {
    .columns {
      grid-template-columns: minmax(0, 1fr);
    }
  }

  .note {
    color: var(--muted);
    font-size: 0.9rem;
    text-wrap: pretty;
  }

  /* An empty message stays rendered, or a screen reader would miss its first text. */
  .visually-hidden,
  .message:empty {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }

  .message {
    color: var(--tone, var(--muted));
    white-space: pre-line;
  }

  [data-tone='good'] {
    --tone: var(--good);
  }

  [data-tone='warning'] {
    --tone: var(--warning);
  }

  [data-tone='bad'] {
    --tone: var(--bad);
  }

  .facts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(6.25rem, 1fr));
    gap: 0.5rem 1rem;
    padding: 0.55rem 0.75rem;
    border-radius: 10px;
    background: var(--well);
  }

  .facts:empty {
    display: none;
  }

  .facts div {
    display: grid;
    align-content: space-between;
  }

  .facts dt {
    color: var(--muted);
    font-size: 0.8rem;
  }

  .facts dd {
    font-size: 1.1rem;
    font-variant-numeric: tabular-nums;
    font-weight: 600;
  }

  .advice ul,
  .advice li {
    display: grid;
    gap: 0.75rem;
    padding: 0;
  }

  .advice li {
    gap: 0.4rem;
    padding-left: 0.75rem;
    border-left: 3px solid var(--tone, var(--accent));
  }

  .advice code span {
    display: inline-block;
  }

  .advice p {
    max-width: 75ch;
  }
`;
