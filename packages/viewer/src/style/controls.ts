import { css } from './css.js';

/** Buttons, fields and the other things that a user operates. */
export const CONTROLS = css`
  button,
  select,
  input:not([type='range'], [type='checkbox'], [type='radio']) {
    min-width: 0;
    max-width: 100%;
    min-height: 2.75rem;
    padding: 0 0.65rem;
    border: 1px solid var(--edge);
    border-radius: 9px;
    background: var(--card);
    color: var(--text);
    font: 1rem/1.2 var(--sans);
  }

  /* The browser's own arrow ignores the padding, and touches the border. */
  @media (forced-colors: none) {
    select {
      padding-right: 1.75rem;
      appearance: none;
      background:
        linear-gradient(45deg, transparent 50%, var(--muted) 50%) right 15px center / 5px 5px no-repeat,
        linear-gradient(135deg, var(--muted) 50%, transparent 50%) right 10px center / 5px 5px no-repeat var(--card);
      text-overflow: ellipsis;
    }
  }
  input {
    accent-color: var(--accent);
  }

  button {
    padding: 0 0.9rem;
    cursor: pointer;
    overflow-wrap: break-word;
    touch-action: manipulation;
  }

  button:hover:enabled {
    border-color: var(--accent);
  }

  button:disabled,
  button[aria-disabled='true'],
  select:disabled,
  input:disabled {
    opacity: 0.5;
    cursor: default;
  }

  button.primary {
    border-color: var(--accent);
    background: var(--accent);
    color: var(--on-accent);
    font-weight: 600;
  }

  button.quiet,
  button.danger {
    min-height: 2.25rem;
    padding: 0 0.7rem;
    font-size: 0.875rem;
  }

  button.danger {
    color: var(--bad);
  }

  button.danger:hover:enabled {
    border-color: var(--bad);
  }

  .field {
    display: grid;
    gap: 0.2rem;
    min-width: 0;
    color: var(--muted);
    font-size: 0.85rem;
  }

  [aria-invalid='true'] {
    border-color: var(--bad) !important;
    box-shadow: 0 0 0 1px var(--bad);
  }

  .field-error {
    color: var(--bad);
    font-size: 0.85rem;
  }

  .choice {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
    padding: 3px;
    border: 1px solid var(--line);
    border-radius: 11px;
    background: var(--well);
  }

  .choice button {
    flex: auto;
    min-height: 2rem;
    padding: 0 0.7rem;
    border-color: transparent;
    border-radius: 8px;
    background: none;
    color: var(--muted);
    font-size: 0.875rem;
    font-weight: 600;
  }

  .choice [aria-pressed='true'] {
    border-color: var(--edge);
    background: var(--card);
    color: var(--text);
  }

  @media (forced-colors: active) {
    .choice [aria-pressed='true'] {
      text-decoration: underline;
    }
  }

  summary {
    padding: 0.2rem 0;
    border-radius: 4px;
    font-weight: 600;
    cursor: pointer;
  }

  details[open] > summary {
    margin-bottom: 0.5rem;
  }

  dialog {
    max-width: min(32rem, 100% - 1.5rem);
    margin: auto;
    padding: var(--gap);
    border: 1px solid var(--edge);
    border-radius: 14px;
    background: var(--card);
    color: inherit;
  }

  progress {
    width: 100%;
    height: 0.5rem;
    overflow: hidden;
    appearance: none;
    border: 0;
    border-radius: 1rem;
    background: var(--line);
  }

  ::-webkit-progress-bar {
    background: none;
  }

  ::-webkit-progress-value {
    background: var(--accent);
  }

  ::-moz-progress-bar {
    background: var(--accent);
  }
`;
