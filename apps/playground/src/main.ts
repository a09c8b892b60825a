import sources from '#game-sources';
import { applyStyle, el, pageHeader } from '@rl/viewer';
import { addressHasCode, linkTo, openAddress, writeAddress } from './address.js';
import { Controls } from './controls.js';
import { Findings } from './findings.js';
import { listStarters } from './games/starters.js';
import { Workbench } from './games/workbench.js';
import type { GameVersion } from './run/run.js';
import { Session } from './session.js';
import { Settings } from './settings.js';
import { STYLE } from './style.js';

applyStyle(STYLE);

const starters = listStarters(sources);
const settings: Settings = new Settings(() => writeAddress(bench, settings));
const bench: Workbench = new Workbench(starters, {
  onOpen() {
    settings.offer(bench.methods);
    findings.reset();
    writeAddress(bench, settings);
    // Only the page's own games run unasked. A draft may have come from a link, or hold an endless loop.
    session.preview(openGame(), bench.draft === undefined);
  },
  onEdit() {
    settings.offer(bench.methods, settings.method);
    findings.refresh();
    writeAddress(bench, settings);
  },
  onTrain: train,
  link: () => linkTo(bench, settings),
});
const findings = new Findings(bench.editor);
const controls: Controls = new Controls({
  check() {
    bench.accept();
    void session.check(openGame());
  },
  train,
  togglePause: () => session.togglePause(),
  stop: () => session.stop(),
});
const session = new Session({
  controls,
  findings,
  openCode({ source }) {
    bench.openCode({ source });
    bench.editor.goToLine(1);
  },
});

function train(): void {
  const chosen = session.isIdle ? settings.take() : undefined;
  if (chosen === undefined) return;
  bench.accept();
  void session.train(openGame(), chosen);
}

function openGame(): GameVersion {
  const { title, source, starter, draft } = bench;
  return { title, source, goodReturn: draft ? undefined : starter.good };
}

async function followAddress(): Promise<void> {
  const problems = await openAddress(starters, bench, settings);
  if (problems.length > 0) controls.status.show(problems.join(' '), 'bad');
}

document.body.append(
  pageHeader(
    'rl playground',
    el('p', { class: 'note' }, 'Write a game, and train its bot. Nothing leaves your device.'),
  ),
  el(
    'main',
    { class: 'playground' },
    el(
      'section',
      { class: 'card run', 'aria-label': 'Run' },
      el('div', { class: 'fields' }, bench.picker, ...settings.fields),
      ...settings.errors,
      el('div', { class: 'state' }, controls.buttons, controls.status.element),
      controls.progress,
    ),
    session.view.element,
    el('div', { class: 'stack' }, bench.element, findings.element, session.list.element),
  ),
);

// A link that differs only in its code does not load the page again.
addEventListener('hashchange', () => addressHasCode() && void followAddress());
addEventListener('beforeunload', (event) => (session.isTraining || !bench.drafts.areStored) && event.preventDefault());
void followAddress();
