import { css } from './css.js';

/** The charts, with what they use of uPlot's own layout. */
export const CURVES = css`
  .chart {
    display: flex;
    flex-direction: column;
    gap: 0.25rem;
    min-width: 0;
  }

  .chart figcaption {
    display: flex;
    gap: 0.75rem;
    justify-content: space-between;
    font-size: 0.9rem;
    font-weight: 600;
  }

  .chart .latest {
    flex: none;
    font-variant-numeric: tabular-nums;
  }

  .chart .note {
    font-size: 0.8rem;
    font-weight: 400;
  }

  .plot {
    position: relative;
    height: 8.5rem;
    margin-top: auto;
    overflow: hidden;
  }

  .axis-title {
    color: var(--muted);
    font-size: 0.8rem;
    text-align: center;
  }

  .returns {
    flex: auto;
  }

  .returns .plot {
    flex: auto;
    height: auto;
    min-height: clamp(14rem, 30vw, 19rem);
    max-height: 26rem;
    margin-top: 0;
  }

  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 0.15rem 1.1rem;
    padding: 0;
    color: var(--muted);
    font-size: 0.85rem;
  }

  .legend li {
    display: flex;
    gap: 0.4rem;
    align-items: center;
  }

  .legend li::before {
    flex: none;
    width: 1.1rem;
    border-top: 3px var(--dash) var(--color);
    content: '';
  }

  .legend b {
    color: var(--text);
    font-variant-numeric: tabular-nums;
  }

  .metrics {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(15rem, 100%), 1fr));
    gap: 1.5rem 1.75rem;
  }

  .metrics > :not(.chart) {
    grid-column: 1 / -1;
    justify-self: start;
  }

  .card:has(> .heading + .metrics[hidden]:last-child) {
    display: none;
  }

  .uplot,
  .u-under,
  .u-over,
  .u-axis,
  .u-cursor-x,
  .u-cursor-pt {
    position: absolute;
  }

  .u-wrap {
    position: relative;
  }

  .uplot canvas {
    position: relative;
    display: block;
    width: 100%;
    height: 100%;
  }

  .u-cursor-x,
  .u-cursor-pt {
    top: 0;
    left: 0;
    pointer-events: none;
  }

  .u-cursor-x {
    height: 100%;
    border-right: 1px solid var(--edge);
  }

  .u-off {
    display: none;
  }
`;
