import { beforeAll, expect, test } from '@jest/globals';
import { defineAgentsEnv, defineEnv, defineGame } from '@rl/envs';
import { defineNetwork, mlp } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { binary, bounded, categorical, composite, stacked, unbounded } from '@rl/tensor';
import { ALGORITHMS, planRun, ppo, scorePolicy, train } from '../index.js';
import masked from '../testing/masked.mjs';
import { smallRun } from '../testing/small-runs.js';

beforeAll(() => useRuntime('wasm'));

const request = (name, more = {}, env = masked({})) => smallRun(name, env, more);

const DISCRETE = ALGORITHMS.filter(({ actions, needsAgents }) => actions.includes('discrete') && !needsAgents).map(
  ({ name }) => [name, {}],
);

/** The same for an algorithm that searches: one of four moves is illegal in turn, and to make it throws. */
const maskedGame = defineGame({
  observation: unbounded({ shape: [1] }),
  moves: 4,
  reset: () => ({ time: 0 }),
  observe: ({ time }) => [time],
  isLegal: ({ time }, move) => move !== time % 4,
  step(state, move) {
    if (move === state.time % 4) throw new Error('an illegal move');
    return ++state.time === 12 ? 'win' : 'next';
  },
});

test.each([...DISCRETE, ['ppo', { klTarget: 0.01 }]])('%s %j never takes an illegal action', async (name, more) => {
  const { searches } = ALGORITHMS.find((listing) => listing.name === name);
  const agent = await train(request(name, more, searches ? maskedGame : undefined));
  const only = (action) => ({
    [searches ? 'view' : 'time']: [0],
    actionMask: [0, 1, 2, 3].map((i) => Number(i === action)),
  });
  expect([0, 1, 2, 3].map((action) => agent.act(only(action)))).toEqual([0, 1, 2, 3]);
});

test('nor do workers with unequal shares, which learn the same as one thread', async () => {
  const [alone, shared] = [await train(request('dqn')), await train({ ...request('dqn'), workers: 2 })];
  expect(shared.summary.weightsSha256).toBe(alone.summary.weightsSha256);
});

test("a user's network gets one flat tensor, the mask included", async () => {
  const widths = new Set();
  const network = ({ inputs, outputs, rng }) => {
    const layer = mlp({ inputs, hidden: [], outputs, rng });
    return defineNetwork({ parts: { layer }, apply: (x) => (widths.add(inputs).add(x.shape.at(-1)), layer.apply(x)) });
  };
  await train(request('ppo', { network, hidden: undefined }));
  expect([...widths]).toEqual([5]);
});

test.each([
  ['ppo', 0],
  ['ppo', 1],
  ['dqn', 0],
])('%s on %d workers blames a state without a legal action on the mask', async (name, workers) => {
  const failure = { name: 'UsageError', message: expect.stringMatching(/allows no action.*legal one\.$/) };
  await expect(train({ ...request(name, {}, masked({ stuck: true })), workers })).rejects.toMatchObject(failure);
});

test('an evaluation blames a state without a legal action on the mask', async () => {
  const { policy } = await train(request('ppo', {}, masked({})));
  const failure = { name: 'UsageError', message: expect.stringContaining('allows no action') };
  await expect(scorePolicy(policy, masked({ stuck: true }))).rejects.toMatchObject(failure);
});

test.each([
  [binary({ shape: [3] }), categorical(4), 'binary({ shape: [4] })'],
  [binary({ shape: [4] }), stacked(categorical(4), 2), 'is bool [4]. Give it the spec binary({ shape: [2, 4] })'],
  [unbounded({ shape: [4] }), categorical(4), 'binary({ shape: [4] })'],
  [binary({ shape: [4] }), bounded({ shape: [4], low: 0, high: 1 }), 'needs a categorical or multiCategorical action'],
])('the mask %s is refused for the action %s', (actionMask, action, message) => {
  const [reset, observe, step] = [() => ({}), () => ({}), () => ({})];
  const env = defineEnv({ observation: composite({ actionMask }), action, reset, observe, step });
  expect(() => planRun({ algorithm: ppo(), env })).toThrow(message);
});

const flags = binary({ shape: [4] });

test.each([
  ['action_mask', composite({ action_mask: flags })],
  ['move.actionMask', composite({ move: composite({ actionMask: flags }) })],
])('a mask at %s, which would only be read, is refused', (place, observation) => {
  const [action, reset, observe, step] = [composite({ move: categorical(4) }), () => ({}), () => ({}), () => ({})];
  const alone = defineEnv({ observation, action, reset, observe, step });
  const agents = { team: { count: 2, observation, action } };
  const team = defineAgentsEnv({ agents, reset, observe: { team: observe }, step });
  expect(() => planRun({ algorithm: ppo(), env: alone })).toThrow(`observation.${place} would not be obeyed`);
  expect(() => planRun({ algorithm: ppo(), env: team })).toThrow(`observation.team.${place} would not be obeyed`);
});
