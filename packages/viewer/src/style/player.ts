import { css } from './css.js';

/** The stage, the player's controls and the inspector. */
export const PLAYER = css`
  .player,
  .inspector,
  .inspector .details {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
    align-content: start;
  }

  .stage {
    position: relative;
    display: grid;
    width: 100%;
    max-height: min(25rem, 70vh);
    aspect-ratio: 3 / 2;
    overflow: hidden;
    border-radius: 10px;
    background: var(--well);
    box-shadow: 0 0 0 1px var(--line);
    place-items: center;
  }

  .stage canvas {
    position: absolute;
    inset: 0;
    margin: auto;
  }

  .stage .note {
    max-width: 26rem;
    padding: 1rem;
    text-align: center;
  }

  .transport {
    display: flex;
    flex-wrap: wrap;
    gap: 0.25rem 0.4rem;
    align-items: center;
  }

  .transport button {
    display: grid;
    flex: none;
    width: 2.75rem;
    padding: 0;
    place-items: center;
  }

  .transport button:nth-child(2) {
    border-color: var(--accent);
    color: var(--accent);
  }

  .transport svg {
    width: 1.35rem;
    fill: currentColor;
  }

  .transport select {
    margin-left: auto;
    font-size: 0.9rem;
  }

  .transport input {
    flex: 1 1 9rem;
    min-width: 0;
    height: 2rem;
    border-radius: 6px;
    cursor: pointer;
  }

  .caption {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1rem;
    justify-content: space-between;
    min-height: 1lh;
    font-size: 0.9rem;
  }

  .caption .actor {
    font-weight: 600;
  }

  .caption .actor:empty {
    display: none;
  }

  .caption .position {
    color: var(--muted);
    font-variant-numeric: tabular-nums;
  }

  .inspector summary {
    font-size: 0.9rem;
  }

  .decision:empty {
    display: none;
  }

  .decision th,
  .decision td {
    padding: 0.2rem 0.5rem 0.2rem 0;
    border: 0;
    vertical-align: middle;
  }

  .decision th[scope='row'] {
    width: 5.5rem;
    color: var(--text);
  }

  .decision thead {
    font-size: 0.8rem;
  }

  .decision b {
    padding: 0.05rem 0.4rem;
    border-radius: 1rem;
    background: var(--accent);
    color: var(--on-accent);
    font-size: 0.75rem;
    white-space: nowrap;
  }

  .share {
    display: grid;
    grid-template-columns: minmax(1.5rem, 1fr) minmax(3.2rem, auto);
    gap: 0.4rem;
    align-items: center;
    text-align: right;
    white-space: nowrap;
  }

  .bar,
  .bar span {
    display: block;
    height: 0.6rem;
    border-radius: 1rem;
    background: var(--line);
  }

  .bar span {
    background: var(--edge);
  }

  .taken .bar span {
    background: var(--accent);
  }

  .observation {
    display: flex;
    flex-wrap: wrap;
    gap: 0.6rem 1rem;
    align-items: start;
    max-height: 20rem;
    overflow: auto;
    font-size: 0.8rem;
    font-variant-numeric: tabular-nums;
  }

  .observation dl,
  .observation p {
    width: 100%;
  }

  .observation dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0.3rem;
  }

  .observation dl div {
    min-width: 4rem;
    padding: 0.2rem 0.5rem;
    border-radius: 6px;
    background: var(--well);
  }

  .observation dt,
  .observation caption,
  .observation .zero {
    color: var(--muted);
  }

  .observation dd {
    font-size: 0.9rem;
    font-weight: 600;
  }

  .observation table {
    width: auto;
    font-size: inherit;
  }

  .observation caption {
    min-width: 6rem;
    padding-bottom: 0.15rem;
    text-align: left;
  }

  .observation td {
    min-width: 1.6rem;
    padding: 0.1rem 0.3rem;
    border: 1px solid var(--line);
    background: color-mix(in srgb, var(--tint, var(--accent)) var(--strength, 0%), var(--card));
    text-align: center;
    white-space: nowrap;
  }
`;
