/** What this page adds to the shared style. */
export const PAGE_STYLE = `
  main.columns {
    align-items: start;
  }

  .view {
    display: flex;
    flex-direction: column;
    gap: 0.6rem;
    min-width: 0;
  }

  [role='application'] {
    border-radius: 10px;
  }

  .fields {
    align-items: end;
  }

  details .fields {
    margin-bottom: 0.5rem;
  }

  .keys button {
    min-width: 2.75rem;
    user-select: none;
    touch-action: none;
  }

  kbd:empty {
    display: none;
  }

  .moves {
    display: grid;
    grid-template-columns: repeat(var(--columns), minmax(1.6rem, 3.5rem));
    gap: 3px;
    justify-content: safe center;
    padding: 4px;
    overflow-x: auto;
  }

  .moves button {
    padding: 0;
  }

  pre.board {
    overflow-x: auto;
    white-space: pre;
  }
`;
