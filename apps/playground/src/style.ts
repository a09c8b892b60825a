import { css } from '@rl/viewer';

/** What the playground adds to the shared style. The editor's own is in `editor/theme.ts`. */
export const STYLE = css`
  :root {
    --code-keyword: #7a28c7;
    --code-string: #0a6b4b;
    --code-number: #964b00;
    --code-type: #08657a;
    --code-function: #1a56bd;
    --code-selection: #cfe0fb;
  }

  @media (prefers-color-scheme: dark) {
    :root {
      --code-keyword: #d3b1ff;
      --code-string: #7ee0b5;
      --code-number: #ffb866;
      --code-type: #74d7ec;
      --code-function: #8cc2ff;
      --code-selection: #243c6b;
    }
  }

  body {
    max-width: 96rem;
  }

  .playground {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--gap);
    align-items: start;
  }

  /* In one column the bot comes right after Train. In two, it and its curve start at the top, beside the code. */
  @media (min-width: 60rem) {
    .playground {
      grid-template-rows: auto 1fr;
      grid-template-columns: minmax(0, 7fr) minmax(0, 5fr);
    }

    .results {
      grid-area: 1 / 2 / 3;
    }
  }

  .run {
    position: relative;
    overflow: hidden;
  }

  .run progress {
    position: absolute;
    bottom: 0;
    left: 0;
    height: 0.3rem;
    border-radius: 0;
  }

  .fields {
    display: grid;
    grid-template-columns: minmax(0, 4fr) minmax(0, 3fr) minmax(7rem, 2fr) minmax(0, 1.5fr);
    gap: 0.5rem;
  }

  .fields input,
  .fields select {
    width: 100%;
  }

  ::placeholder {
    color: var(--muted);
    opacity: 1;
  }

  .state {
    display: flex;
    flex-wrap: wrap;
    gap: 0.6rem 1rem;
    align-items: start;
  }

  .commands {
    display: grid;
    flex: 1 1 20rem;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    gap: 0.4rem;
  }

  .commands button {
    padding: 0;
    font-size: clamp(0.85rem, 4vw, 1rem);
  }

  .state p {
    display: grid;
    flex: 10 1 20rem;
    align-content: center;
    min-height: 2.75rem;
  }

  .card > .message,
  #status {
    font-size: 0.9rem;
  }

  .editor-foot,
  #editor-keys {
    display: flex;
    flex-wrap: wrap;
    gap: 0.3rem 0.9rem;
    font-size: 0.85rem;
  }

  .editor-foot {
    justify-content: space-between;
    margin-top: 0.6rem;
  }

  @media (hover: none), (max-width: 36rem) {
    #editor-keys {
      display: none;
    }
  }

  #bot .heading .note {
    flex: 1 1 6rem;
  }

  /* The bot and its curve share the height of the window. */
  #bot .stage {
    max-height: clamp(15rem, 100vh - 41rem, 25rem);
  }

  .results .returns .plot {
    min-height: clamp(11rem, 100vh - 55rem, 17rem);
  }

  .card:has(> .inspector > .details[hidden]) {
    display: none;
  }

  .figures {
    font-variant-numeric: tabular-nums;
  }

  .placeholder {
    display: grid;
    min-height: 6rem;
    padding: 1rem;
    border: 1px dashed var(--edge);
    border-radius: 10px;
    text-align: center;
    place-items: center;
  }

  details pre + button {
    margin-top: 0.5rem;
  }

  .findings,
  .runs {
    display: grid;
    gap: 0.6rem;
    padding: 0;
  }

  .findings li,
  .runs li {
    display: flex;
    flex-wrap: wrap;
    gap: 0.4rem 1rem;
    align-items: center;
    justify-content: space-between;
    padding-left: 0.75rem;
    border-left: 3px solid var(--tone, var(--line));
  }

  .runs [aria-current='true'] {
    --tone: var(--accent);
  }

  .findings p {
    flex: 1 1 16rem;
    white-space: pre-wrap;
  }

  .findings b {
    color: var(--tone);
  }

  .specs {
    white-space: pre-line;
  }

  @media (max-width: 36rem) {
    .fields {
      grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    }

    .fields > :nth-child(-n + 2) {
      grid-column: 1 / -1;
    }

    /* Code that wraps at 30 characters cannot be read, so it scrolls. */
    .editor .cm-content.cm-lineWrapping {
      flex-shrink: 0;
      white-space: pre;
    }

    .cm-failure {
      max-width: calc(100vw - 6rem);
    }
  }
`;
