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

  main.columns {
    align-items: start;
  }

  @media (min-width: 50.01rem) {
    main.columns {
      grid-template-columns: minmax(0, 7fr) minmax(0, 5fr);
    }
  }

  .toolbar {
    display: flex;
    flex-wrap: wrap;
    gap: 0.75rem 1.5rem;
    align-items: end;
  }

  .fields {
    display: grid;
    flex: 10 1 32rem;
    grid-template-columns: minmax(0, 4fr) minmax(0, 3fr) minmax(6.75rem, 2fr) minmax(0, 1.5fr);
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

  .commands {
    display: grid;
    flex: 1 1 23rem;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    gap: 0.4rem;
  }

  .commands button {
    padding: 0;
    font-size: clamp(0.85rem, 4vw, 1rem);
  }

  .state {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem 1.5rem;
    align-items: center;
    min-height: 1lh;
  }

  .state p {
    flex: 10 1 32rem;
  }

  .state progress {
    flex: 1 1 23rem;
    width: auto;
    min-width: 0;
  }

  .editor-foot {
    display: flex;
    flex-wrap: wrap;
    gap: 0.2rem 1rem;
    justify-content: space-between;
    margin-top: 0.6rem;
    font-size: 0.9rem;
  }

  .stage {
    max-height: min(19rem, 70vh);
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
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }

    .fields > :nth-child(-n + 2) {
      grid-column: 1 / -1;
    }

    .state p {
      min-height: 2lh;
    }
  }
`;
