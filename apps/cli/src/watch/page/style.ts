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

  [role='application']:focus-visible {
    outline: none;
  }

  [role='application']:focus-within .stage {
    outline: 3px solid var(--accent);
    outline-offset: 2px;
  }

  .fields {
    align-items: end;
  }

  details .fields {
    margin-bottom: 0.5rem;
  }

  .keys button {
    display: inline-flex;
    gap: 0.35rem;
    align-items: center;
    justify-content: center;
    min-width: 2.75rem;
    padding: 0 0.5rem;
    user-select: none;
    touch-action: none;
  }

  @media (max-width: 24rem) {
    .keys .note {
      width: 100%;
    }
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

  .match .stage {
    container-type: size;
  }

  /* The picture is fitted into the middle of the stage, and is dark in either theme. */
  .stage .moves {
    --unit: min(100cqw / var(--picture-width), 100cqh / var(--picture-height));
    position: absolute;
    top: calc(50% + (var(--y) - var(--picture-height) / 2) * var(--unit));
    left: calc(50% + (var(--x) - var(--picture-width) / 2) * var(--unit));
    grid-auto-rows: minmax(0, 1fr);
    grid-template-columns: repeat(var(--columns), minmax(0, 1fr));
    gap: 0;
    width: calc(var(--width) * var(--unit));
    height: calc(var(--height) * var(--unit));
    padding: 0;
    overflow: visible;
  }

  .stage .moves button {
    display: grid;
    min-height: 0;
    padding-top: 2px;
    overflow: hidden;
    border-color: transparent;
    border-radius: 3px;
    background: none;
    color: #b4c0dc;
    font-size: min(0.8rem, 0.4 * var(--width) / var(--columns) * var(--unit));
    place-content: start center;
  }

  .stage .moves button:hover {
    background: #ffffff24;
  }

  .stage .moves button:focus-visible {
    outline-color: white;
    outline-offset: -3px;
  }

  .stage .moves [aria-disabled='true'] {
    background: none !important;
    color: transparent;
  }

  .apart {
    justify-content: space-between;
  }

  pre.board {
    overflow-x: auto;
    white-space: pre;
  }
`;
