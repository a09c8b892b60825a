/* A page with every component, for the tests. They steer it through the global `gallery`. */
import type { Replay, ReplayStep } from '@rl/envs/replay';
import * as viewer from '../index.js';

const { Advice, button, card, Choice, Curves, el, Facts, Message, pageData, pageHeader, Player } = viewer;
const { name } = pageData() as { name: string };

/** A square that crosses a board in `length` steps. */
function episode(length: number): Replay {
  const steps = Array.from({ length: length + 1 }, (_, step): ReplayStep => {
    const board = Array.from({ length: 36 }, (_, cell) => (cell === step % 36 ? 2 : cell === 20 ? -1 : 0));
    const action = [{ name: '', shape: [], values: [1] }];
    const decision = { action, legal: [true, true, false, true], probabilities: [0.25, 0.7, 0, 0.05], value: 4.5 };
    return {
      step,
      return: 2 * step,
      picture: {
        width: 300,
        height: 200,
        calls: [
          ['fillStyle', '#111a2e'],
          ['fillRect', 0, 0, 300, 200],
          ['fillStyle', '#51d6a0'],
          ['fillRect', (280 * step) / length, 90, 20, 20],
        ],
      },
      observation: [
        { name, shape: [], values: [step] },
        { name: 'speed', shape: [3], values: [0.0312, -1.5, 12345] },
        { name: 'board', shape: [6, 6], values: board },
        { name: 'mask', shape: [4], values: [1, 1, 0, 1] },
        { name: 'planes', shape: [2, 1, 3], values: [1, 2, 3, 4, 5, 6] },
        { name: 'cells', shape: [3, 1, 2], values: [1, 2, 3, 4, 5, 6] },
      ],
      ...(step < length ? { decisions: [decision], reward: 2 } : { decisions: [], ending: 'terminated' }),
    };
  });
  return { stepsPerSecond: 30, steps, return: 2 * length };
}

const rows = Array.from({ length: 200 }, (_, row) => ({
  steps: 500 * (row + 1),
  time: 0,
  recentReturn: 20 + 2 * row + (row % 199 === 0 ? 0 : 25 * Math.sin(row * row)),
  ...(row % 40 === 39 && { 'evaluation.returnMean': 60 + 2 * row }),
  [`info.${name}.sum`]: Math.sqrt(row),
  'loss.actor': -0.01 * Math.sin(row / 9),
  'loss.critic': 90_000 / (row + 1),
  'loss.entropy': 0,
  klApprox: 1e-5 * (2 + Math.cos(row)),
  rewardUnit: 1,
}));

const events: string[] = [];
const player = new Player({ onEnd: () => events.push('end') });
const curves = new Curves();
const advice = new Advice();
const facts = new Facts();
const message = new Message();
const choice = new Choice<string>('Episodes', (key) => events.push(key));

choice.show(
  ['Live', 'Best', 'Worst'].map((label) => ({ key: label, label })),
  'Live',
);
player.show(episode(20), { caption: `The policy of ${name}, after 1,000,000 steps` });
curves.show({ rows, totalSteps: 100_000, randomReturn: -100, goodReturn: 475 });
facts.show({ Steps: '10,000,000', 'Steps per second': '1,250,000', Time: '12:30' });
message.show(`${name} is trained.`, 'good');
advice.show([
  { kind: 'no-better-than-random', message: `${name} is no better than random play.` },
  { message: 'The return was still rising when the run ended.', command: `rl train --resume ${name} --steps 200000` },
]);

const seed = el('label', { class: 'field' }, 'Seed', el('input', { value: 0 }));
const buttons = [button('Train', () => {}, 'primary'), button('Drop', () => {}, 'danger')];
document.body.append(
  pageHeader(`ppo on ${name}`, message.element),
  el(
    'main',
    { class: 'columns' },
    card(['The agent', choice.element], player.element),
    el('div', { class: 'stack' }, card('Learning', curves.element, facts.element), card('Advice', advice.element)),
    el(
      'div',
      { class: 'wide stack' },
      card('Metrics', curves.metricsElement),
      card('Controls', seed, el('div', { class: 'row' }, ...buttons)),
    ),
  ),
);
Object.assign(globalThis, { gallery: { player, curves, episode, events, rows } });
