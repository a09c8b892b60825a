// What @rl/trainers writes report.html with. Not public: any release may change it.
import { gunzipSync, gzipSync } from 'node:zlib';
import { checkReplay, REPLAY_LIMITS, type Replay } from '@rl/envs/replay';
import { SCRIPT } from '#report-script';
import { DATA_ID } from '../page-data.js';
import { withoutRepeats, withRepeats, type ShortReplay } from '../report/repeats.js';
import { CHARTS_ID, OUTCOME_ID, type ReportData } from '../report/report-data.js';
import { css } from '../style/css.js';
import { escapeHtml, pageHtml } from './page.js';

export type { AdviceItem } from '../advice.js';
export { columnTitle } from '../curves/titles.js';
export { formatCount, formatNumber } from '../format.js';
export type { PackedReplay, ReportData } from '../report/report-data.js';

/** A run's report. All of it is plain text. */
export interface Report extends ReportData {
  readonly title: string;
  /** What must be read first. */
  readonly warning?: string;
  /** How the run went, or how far it is. */
  readonly sentences: readonly string[];
  /** Each is a heading, and rows of a name and a value. One without rows is left out. */
  readonly tables: readonly (readonly [heading: string, rows: readonly (readonly [string, string])[]])[];
}

/** The bytes of one packed replay. A longer one loses its later steps. */
const MOST_PACKED = 300_000;

const STYLE = css`
  .outcome > p {
    font-size: 1.1rem;
  }

  .outcome strong {
    color: var(--warning);
  }

  .replays {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(17rem, 100%), 1fr));
    gap: 1.5rem var(--gap);
  }

  .replay {
    display: grid;
    align-content: start;
    min-width: 0;
    max-width: 40rem;
  }

  .replay > .note {
    margin-bottom: 0.5rem;
  }

  .columns {
    align-items: start;
  }

  @media (max-width: 30rem) {
    .columns table {
      font-size: 0.8rem;
    }

    .columns th[scope='row'] {
      width: 58%;
    }
  }
`;

export function packReplay(replay: Replay): string {
  const bytes = gzipSync(JSON.stringify(withoutRepeats(replay)));
  const { length } = replay.steps;
  if (bytes.length <= MOST_PACKED || length === 1) return bytes.toString('base64');
  const steps = replay.steps.slice(0, Math.max(1, Math.floor((0.9 * length * MOST_PACKED) / bytes.length)));
  return packReplay({ ...replay, steps, return: replay.steps[steps.length].return });
}

/** It throws unless the text holds a replay. */
export function unpackReplay(packed: string): Replay {
  const json = gunzipSync(Buffer.from(packed, 'base64'), { maxOutputLength: REPLAY_LIMITS.size });
  return checkReplay(withRepeats(JSON.parse(json.toString()) as ShortReplay));
}

/** The data that {@link reportPage} wrote into a page, unchecked. A page without any gives undefined. */
export function reportDataIn(page: string): unknown {
  const json = new RegExp(`<script type="application/json" id="${DATA_ID}">([^<]*)</script>`).exec(page)?.[1];
  return json && JSON.parse(json);
}

function table([heading, rows]: Report['tables'][number]): string {
  const lines = rows.map(([name, value]) => `<tr><th scope="row">${escapeHtml(name)}<td>${escapeHtml(value)}`);
  return `<section class="card"><h2>${escapeHtml(heading)}</h2>\n<table>${lines.join('\n')}</table></section>`;
}

/** One file that loads nothing. Its result and settings can also be read where scripts do not run. */
export function reportPage({ title, warning, sentences, tables, ...data }: Report): string {
  const body = [
    `<header class="masthead"><h1>${escapeHtml(title)}</h1></header>`,
    '<main class="stack">',
    `<div class="card outcome" id="${OUTCOME_ID}">`,
    ...(warning === undefined ? [] : [`<p><strong>${escapeHtml(warning)}</strong></p>`]),
    `<p>${escapeHtml(sentences.join(' '))}</p>`,
    '</div>',
    `<div class="stack" id="${CHARTS_ID}"><noscript>The findings, replays and curves need JavaScript.</noscript></div>`,
    `<div class="columns">${tables
      .filter(([, rows]) => rows.length > 0)
      .map(table)
      .join('\n')}</div>`,
    '</main>',
  ].join('\n');
  return pageHtml({ title, script: SCRIPT, style: STYLE, body, data });
}
