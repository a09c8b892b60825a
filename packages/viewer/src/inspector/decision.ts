import type { Decision } from '@rl/envs/replay';
import { el, type Child } from '../dom.js';
import { formatCount, formatNumber, formatPercent } from '../format.js';

const MOST_ROWS = 12;

function table(headings: readonly (string | undefined)[], rows: readonly HTMLElement[]): HTMLElement {
  const cells = headings.map((heading) => heading !== undefined && el('th', { scope: 'col' }, heading));
  return el('table', {}, el('thead', {}, el('tr', {}, ...cells)), el('tbody', {}, ...rows));
}

function withBar(share: number, text: string): HTMLElement {
  const bar = el('span');
  bar.style.width = `${100 * Math.min(Math.max(share, 0), 1)}%`;
  return el('div', { class: 'share' }, el('span', { class: 'bar' }, bar), el('span', {}, text));
}

/** The actions to list, of `scores.length`. Of many, these are the taken one and then the best legal ones. */
function listedActions(scores: readonly number[], taken: number, legal?: readonly boolean[]): number[] {
  const all = scores.map((_, action) => action);
  if (all.length <= MOST_ROWS) return all;
  const byScore = (a: number, b: number): number => scores[b] - scores[a];
  const others = all.filter((action) => action !== taken && legal?.[action] !== false).sort(byScore);
  return [...all.filter((action) => action === taken), ...others].slice(0, MOST_ROWS).sort(byScore);
}

function discrete(decision: Decision, scores: readonly number[], taken: number): Child[] {
  const { legal, probabilities, actionValues } = decision;
  const isLegal = (action: number): boolean => legal?.[action] !== false;
  // A greedy policy's probabilities only repeat its choice, so its bars show the values.
  const shares =
    actionValues && probabilities?.every((share) => share === 0 || share === 1) ? undefined : probabilities;
  const range = actionValues?.filter((_, action) => isLegal(action)) ?? [];
  const low = Math.min(0, ...range);
  const span = Math.max(0, ...range) - low || 1;
  const cells = (action: number): Child[] => {
    if (!isLegal(action)) return [el('td', { class: 'note', colspan: shares && actionValues ? 2 : 1 }, 'not legal')];
    const value = actionValues?.[action] ?? NaN;
    return [
      shares && el('td', {}, withBar(shares[action], formatPercent(shares[action]))),
      actionValues && el('td', {}, shares ? formatNumber(value) : withBar((value - low) / span, formatNumber(value))),
    ];
  };
  const listed = listedActions(shares ?? actionValues!, taken, legal);
  const rows = listed.map((action) =>
    el(
      'tr',
      { class: action === taken ? 'taken' : undefined },
      el('th', { scope: 'row' }, String(action), action === taken && ' ', action === taken && el('b', {}, 'taken')),
      ...cells(action),
    ),
  );
  return [
    table([decision.action[0].name || 'Action', shares && 'Probability', actionValues && 'Value'], rows),
    listed.length < scores.length &&
      el(
        'p',
        { class: 'note' },
        `These are ${listed.length} of ${formatCount(scores.length)} actions, the best first.`,
      ),
  ];
}

function numbers({ action, mean, spread }: Decision): Child[] {
  const parts = action.flatMap(({ name, values }) =>
    values.map((value, index) => ({ name: values.length > 1 ? `${name}[${index}]` : name || '[0]', value })),
  );
  const usual = (index: number): string =>
    formatNumber(mean![index]) + (spread === undefined ? '' : ` ± ${formatNumber(spread[index])}`);
  const rows = parts
    .slice(0, 2 * MOST_ROWS)
    .map(({ name, value }, index) =>
      el(
        'tr',
        {},
        el('th', { scope: 'row' }, name),
        el('td', {}, formatNumber(value)),
        mean && el('td', {}, usual(index)),
      ),
    );
  return [
    table(['Action', 'Taken', mean && (spread ? 'Mean ± spread' : 'Mean')], rows),
    rows.length < parts.length && el('p', { class: 'note' }, `These are its first ${rows.length} numbers.`),
  ];
}

/** The action that an agent took, beside the others that it might have taken. */
export function decisionTable(decision: Decision): Node[] {
  if (decision.parts) return decision.parts.flatMap(decisionTable);
  const { action, probabilities, actionValues } = decision;
  const scores = probabilities ?? actionValues;
  const isSingle = action.length === 1 && action[0].values.length === 1;
  const children = scores && isSingle ? discrete(decision, scores, action[0].values[0]) : numbers(decision);
  return children.filter((child) => child instanceof Node);
}
