// The script of report.html.
import type { Replay } from '@rl/envs/replay';
import { Advice, type AdviceItem } from '../advice.js';
import { Curves } from '../curves/curves.js';
import { el } from '../dom.js';
import { formatCount, formatNumber } from '../format.js';
import { pageData } from '../page-data.js';
import { Player } from '../player/player.js';
import { card } from '../shell.js';
import { withRepeats, type ShortReplay } from './repeats.js';
import { CHARTS_ID, OUTCOME_ID, type PackedReplay, type ReportData } from './report-data.js';

async function unpack(packed: string): Promise<Replay> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return withRepeats((await new Response(json).json()) as ShortReplay);
}

function outcome({ steps, return: sum }: Replay): string {
  const last = steps.at(-1)!;
  if (last.ending) return `This episode returns ${formatNumber(sum)}.`;
  return `The episode goes on. Its first ${formatCount(steps.length)} steps return ${formatNumber(sum)}.`;
}

function replayColumn(title: string, { steps, packed }: PackedReplay): HTMLElement {
  const player = new Player({ label: `Replay: ${title}` });
  const note = el('p', { class: 'note' });
  unpack(packed).then(
    (replay) => {
      player.show(replay);
      note.textContent = outcome(replay);
    },
    () => player.clear('This replay is damaged.'),
  );
  const trained = steps === 0 ? 'before training' : `after ${formatCount(steps)} steps`;
  return el('div', { class: 'replay' }, el('h3', {}, `${title}, ${trained}`), note, player.element);
}

function replaysCard({ replays, isFinished, curves }: ReportData): HTMLElement {
  const end = curves.rows.at(-1)?.steps ?? 0;
  const titleAt = ({ steps }: PackedReplay, i: number): string => {
    if (steps === 0) return 'Start';
    if (i < replays.length - 1) return 'Middle';
    return isFinished && steps >= end ? 'End' : 'Latest';
  };
  const columns = replays.map((replay, i) => replayColumn(titleAt(replay, i), replay));
  return card('Replays', el('div', { class: 'replays' }, ...columns));
}

function adviceList(items: readonly AdviceItem[]): HTMLElement {
  const advice = new Advice();
  advice.show(items);
  return advice.element;
}

const data = pageData() as ReportData;
const curves = new Curves();
curves.show(data.curves);
if (data.advice.length > 0) document.getElementById(OUTCOME_ID)!.append(adviceList(data.advice));
document
  .getElementById(CHARTS_ID)!
  .replaceChildren(
    ...(data.replays.length > 0 ? [replaysCard(data)] : []),
    card('Learning curve', curves.element),
    card('Losses and other measures', curves.metricsElement),
    ...(data.choices.length > 0 ? [card('What the run chose', adviceList(data.choices))] : []),
  );
