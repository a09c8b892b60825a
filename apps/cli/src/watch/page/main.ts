// The page of `rl watch` and `rl train --watch`.
import { card, Choice, el, pageData, pageHeader } from '@rl/viewer';
import type { Moment, Setup } from '../protocol.js';
import { ExtremesView, LiveView } from './agent-views.js';
import { MatchView } from './match-view.js';
import { RunPanel } from './run-panel.js';
import { SoloView } from './solo-view.js';

type Mode = 'live' | 'best' | 'worst' | 'person';

const setup = pageData() as Setup;
const takeOver = setup.solo && ((moment: Moment): void => enter('person', moment));
const live = new LiveView(takeOver);
const extremes = new ExtremesView(takeOver);
const person = setup.solo ? new SoloView(setup.title, setup.solo) : setup.match && new MatchView(setup.match);
const views = [live, extremes, ...(person ? [person] : [])];
const modes = new Choice<Mode>('What to show', (mode) => enter(mode));
const MODES: { key: Mode; label: string }[] = [
  { key: 'live', label: 'Live' },
  { key: 'best', label: 'Best' },
  { key: 'worst', label: 'Worst' },
  ...(person ? [{ key: 'person' as const, label: 'Play' }] : []),
];

function enter(mode: Mode, moment?: Moment): void {
  modes.show(MODES, mode);
  const shown = mode === 'live' ? live : mode === 'person' ? person : extremes;
  for (const view of views) {
    if (!view.element.hidden) view.leave();
    view.element.hidden = view !== shown;
  }
  if (mode === 'live') extremes.expire();
  if (mode === 'live') live.enter();
  else if (mode === 'person') void person!.enter(moment);
  else extremes.enter(mode);
}

const run = new RunPanel(setup, ({ phase }) => (live.isTraining = phase === 'training'));
for (const { element } of views) element.hidden = true;
const game = card(['Game', modes.element], ...views.map(({ element }) => element));
const { progress, advice, metrics } = run.cards;
document.body.append(
  pageHeader(setup.title, run.status.element),
  el('main', { class: 'columns' }, game, el('div', { class: 'stack' }, progress, advice), metrics),
);
void run.follow();
enter('live');
