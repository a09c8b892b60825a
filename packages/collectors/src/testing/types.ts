// Compiled, never run: types.test.ts holds that every line type-checks and every expected error is one.
import {
  binary,
  bounded,
  builtInEnv,
  categorical,
  composite,
  defineAgentsEnv,
  defineEnv,
  Rng,
  unbounded,
} from '@rl/envs';
import type { EnvDefinition } from '@rl/envs';
import type { CompositeSpec, NdArray } from '@rl/tensor';
import { collector, inStepCollector, randomPolicy, type Policy } from '../index.js';

const env = defineEnv({
  observation: composite({ x: unbounded(), hasKey: binary() }),
  action: composite({ gear: categorical(2), force: bounded({ shape: [1], low: 0, high: 1 }) }),
  reset: (rng) => ({ x: rng.uniform() }),
  observe: (state) => ({ x: state.x, hasKey: true }),
  step(state, action) {
    state.x += action.gear + action.force[0];
    // @ts-expect-error The state has no such key.
    state.y = 0;
    return { reward: 0, terminated: false };
  },
});
env satisfies EnvDefinition;
env.observation satisfies CompositeSpec;

const rng = new Rng(0);
const batch = collector({ env, policy: randomPolicy(env.action), stepsPerEnv: 2, rng }).collect();
batch.fields.next.observation.hasKey satisfies NdArray<'bool'>;
batch.get(['action', 'gear']) satisfies NdArray<'int32'>;
batch.select(['next', 'reward']).fields.next.reward satisfies NdArray<'float32'>;
// @ts-expect-error A misspelt key.
batch.get(['next', 'rewards']);
// @ts-expect-error It was excluded.
batch.exclude('action').get('action');
// @ts-expect-error The random policy has no such output.
batch.get('actionLogProb');

const cartPole = builtInEnv('CartPole-v1');
cartPole.action.count satisfies number;
declare const policy: Policy<typeof cartPole.observation, { action: NdArray<'int32'>; value: NdArray<'float64'> }>;
collector({ env: cartPole, policy, stepsPerEnv: 2, rng }).collect().fields.value satisfies NdArray<'float64'>;
// @ts-expect-error The policy reads another kind of observation.
collector({ env, policy, stepsPerEnv: 2, rng });

env.create(rng).step({ gear: 0, force: Float32Array.of(0) }).reward satisfies number;
const remote = defineEnv({
  observation: unbounded(),
  action: categorical(2),
  reset: async () => ({ x: 0 }),
  observe: (state) => state.x,
  step: async (state, action) => ({ reward: (state.x += action), terminated: false }),
});
// @ts-expect-error It has to be awaited.
remote.create(rng).step(0).reward satisfies number;
const fromWorkers = inStepCollector({ env, envs: 2, workers: 2, stepsPerEnv: 2, rng });
(await fromWorkers.nextBatch()).fields.policyVersion satisfies NdArray<'float64'>;
(await fromWorkers.nextBatch()).fields.observation.hasKey satisfies NdArray<'bool'>;

const team = defineAgentsEnv({
  agents: {
    pickers: {
      count: 2,
      observation: composite({ near: bounded({ shape: [2], low: 0, high: 1 }) }),
      action: categorical(3),
    },
    pushers: { count: 1, observation: categorical(2), action: bounded({ shape: [1], low: 0, high: 1 }) },
  },
  state: categorical(4),
  reset: (rng) => ({ turn: rng.integer(2) }),
  observe: {
    pickers: (_, agent, out) => ({ near: out.near.fill(agent) }),
    pushers: () => 0,
    state: ({ turn }) => turn,
  },
  step(state, { pickers, pushers }) {
    state.turn += pickers[0] + pushers[0][0];
    return { reward: { pickers, pushers: 1 }, terminated: false };
  },
});
team
  .create(new Rng(0))
  .step({ pickers: new Int32Array(2), pushers: new Float32Array(1) })
  .reward.toFixed();
// @ts-expect-error A group's choices are an array.
team.create(new Rng(0)).step({ pickers: 0, pushers: new Float32Array(1) });
const played = collector({ env: team, policy: randomPolicy(team.action), stepsPerEnv: 1, rng: new Rng(0) }).collect();
played.fields.observation.pickers.near.data satisfies Float32Array;
played.fields.next.observation.state.data satisfies Int32Array;
// @ts-expect-error There is no such group.
void played.fields.action.pullers;
defineAgentsEnv({
  agents: team.agents,
  reset: () => ({}),
  // @ts-expect-error Every group needs its function.
  observe: { pushers: () => 0 },
  step: () => ({ reward: 0, terminated: true }),
});
const leaving = defineAgentsEnv({
  agents: { pushers: team.agents.pushers },
  reset: () => ({ alive: [true] }),
  present: { pushers: ({ alive }, agent) => alive[agent] },
  observe: { pushers: () => 0 },
  step: ({ alive }) => ({ reward: 0, terminated: false, agentTruncated: { pushers: alive } }),
});
leaving.observation.zeros().agentPresent.pushers.data satisfies Uint8Array;
// @ts-expect-error Its agents are always there.
void team.observation.zeros().agentPresent;

defineEnv({
  observation: categorical(9),
  action: categorical(2),
  parameters: { size: { min: 1, max: 8, integer: true } },
  reset(_, parameters) {
    // @ts-expect-error There is no such parameter.
    parameters.speed satisfies number;
    return { size: parameters.size };
  },
  observe: ({ size }) => size satisfies number,
  step: () => ({ reward: 0, terminated: true }),
});
