// Run folders that `train` has written: one that was stopped for each algorithm, and one that has finished.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { collector, randomPolicy } from '@rl/collectors';
import { builtInEnv, defineAgentsEnv, defineEnv, resizeImage, transformEnv } from '@rl/envs';
import { binary, bounded, categorical, composite, Rng } from '@rl/tensor';
import { builtInTensorEnv } from '@rl/tensor-envs';
import { actingFunction, algorithmNamed, ALGORITHMS, train } from '@rl/trainers';
import { claimRunFolder, loadRun, saveRun } from '@rl/trainers/node';
import { outcomeOf, plain, times } from './values.mjs';

const [STOP, STEPS] = [16, 32];
/** The high rate makes a lost moment of an optimizer show in the weights. */
const SMALL = {
  hidden: [3],
  learningRate: 0.01,
  envs: 2,
  stepsPerEnv: 4,
  batchSize: 4,
  epochs: 2,
  warmupSteps: 8,
  bufferSize: 12,
  updatesPerStep: 0.5,
  targetPeriod: 3,
  critics: 3,
  mixerWidth: 2,
  support: { min: 0, max: 5, atoms: 3 },
};
/** For the algorithms whose own sizes would make a large fixture. */
const OWN_SIZES = {
  'qr-dqn': { quantiles: 3 },
  iqn: { quantiles: 2, policyQuantiles: 2, cosines: 2, embeddingSize: 2, headHidden: [2] },
  tqc: { quantiles: 3, droppedQuantiles: 1 },
  dreamer: { beliefSize: 2, latents: 2, classes: 2, sequenceLength: 2, horizon: 2 },
  'decision-transformer': { context: 2, size: 4, layers: 1 },
};

const short = (id) => builtInEnv(id, { maxSteps: 5 });

/** Two agents, each with a mask, who choose a lane and a push. */
const lanes = defineAgentsEnv({
  agents: {
    cars: {
      count: 2,
      observation: composite({
        place: bounded({ shape: [1], low: -9, high: 9 }),
        actionMask: composite({ lane: binary({ shape: [3] }) }),
      }),
      action: composite({ lane: categorical(3), push: bounded({ shape: [1], low: -1, high: 1 }) }),
    },
  },
  maxSteps: 5,
  reset: (rng) => ({ places: [rng.uniform(), rng.uniform()], closed: rng.integer(3) }),
  observe: {
    cars: ({ places, closed }, i) => ({
      place: [places[i]],
      actionMask: { lane: times(3, (lane) => lane !== closed) },
    }),
  },
  step(state, { cars }) {
    state.places = state.places.map((place, i) => place + cars[i].push[0]);
    return { reward: cars[0].lane - Math.abs(state.places[1]), terminated: false };
  },
});

/** A player who walks along a small board, and a padded list of one coin. */
const coins = defineEnv({
  observation: composite({ board: binary({ shape: [2, 3] }), coins: bounded({ shape: [2, 2], low: 0, high: 9 }) }),
  action: categorical(2),
  maxSteps: 5,
  reset: (rng) => ({ player: rng.integer(6), coin: 1 + rng.integer(5) }),
  observe: ({ player, coin }) => ({ board: times(6, (cell) => cell === player), coins: [coin, 1, 0, 0] }),
  step(state, action) {
    state.player = (state.player + action) % 6;
    return { reward: Number(state.player === state.coin), terminated: false };
  },
});
const COIN_INPUTS = {
  'observation.board': { as: 'board', codes: [[0, 1]], player: { channel: 0, codes: [1] } },
  'observation.coins': { as: 'list', padding: 0, position: [0] },
};

function recorded(env) {
  const batch = collector({ env, policy: randomPolicy(env.action), stepsPerEnv: 10, rng: new Rng(1) }).collect();
  const batches = async function* () {
    yield batch.reshape([-1]);
  };
  return { observation: env.observation, action: env.action, steps: 10, [Symbol.asyncIterator]: batches };
}

function requestOf(name, env, options = {}, more = {}) {
  const { defaults, needsDataset } = ALGORITHMS.find((listing) => listing.name === name);
  const small = Object.fromEntries(Object.entries(SMALL).filter(([key]) => key in defaults));
  const algorithm = algorithmNamed(name, { ...small, ...OWN_SIZES[name], ...options });
  return {
    algorithm,
    env,
    steps: STEPS,
    episodes: 2,
    workers: 0,
    ...(needsDataset && { dataset: recorded(env) }),
    ...more,
  };
}

/** The last metrics show the critics, which the policy's weights do not. */
async function trainedBy(request) {
  let metrics;
  const agent = await train({ ...request, onProgress: (progress) => void ({ metrics } = progress) });
  return { ...outcomeOf(agent), metrics };
}

/** A run that was stopped halfway. Resumed, it must end where the unbroken run did. */
function stoppedRun(...described) {
  async function trainIn(folder, { resume, ...options }) {
    const claimed = claimRunFolder(folder, { resume });
    const { load, save } = claimed.checkpoints;
    try {
      return await trainedBy({ ...options, checkpoints: { ...options.checkpoints, store: { load, save } } });
    } finally {
      claimed.close();
    }
  }
  return {
    async record(folder) {
      const stop = new AbortController();
      const onEvent = ({ steps }) => steps >= STOP && stop.abort();
      await trainIn(folder, {
        ...requestOf(...described),
        signal: stop.signal,
        checkpoints: { seconds: 0, onEvent },
      }).catch((error) => {
        if (error !== stop.signal.reason) throw error;
      });
      const checkpoints = join(folder, 'checkpoints');
      for (const name of readdirSync(checkpoints))
        if (name !== `step-${STOP}.checkpoint`) rmSync(join(checkpoints, name));
      return {
        held: { events: [{ kind: 'resumed', steps: STOP }] },
        continued: await trainedBy(requestOf(...described)),
      };
    },
    async open(folder) {
      const events = [];
      const onEvent = (event) => event.kind !== 'saved' && events.push(event);
      // Every other setting has to come from the checkpoint.
      const { algorithm, env, dataset } = requestOf(...described);
      const request = { algorithm: algorithmNamed(algorithm.name), env, dataset };
      return {
        held: { events },
        continued: await trainIn(folder, { ...request, resume: true, checkpoints: { onEvent } }),
      };
    },
  };
}

const MEMORY = { size: 2, sequenceLength: 2 };
const EVERYTHING = [
  'ppo',
  lanes,
  { memory: { ...MEMORY, cell: 'lstm' }, centralCritic: true, normalizeObservation: true },
];

function describe({ policy, config, summary, curve }) {
  const act = actingFunction(policy);
  const seen = (t) => ({ cars: { place: [t, -t / 2], actionMask: { lane: [0, 1, 1, 1, 1, 0] } } });
  return {
    held: { config, summary, ...outcomeOf({ policy, summary, curve }) },
    continued: times(3, (t) => plain(act(seen(t)))),
  };
}

const finished = {
  async record(folder) {
    const agent = await train(requestOf(...EVERYTHING));
    saveRun(folder, agent);
    return describe(agent);
  },
  open: (folder) => describe(loadRun(folder)),
};

function taskFor({ needsAgents, actions }) {
  if (needsAgents) return actions.includes('discrete') ? 'Spread-v0' : 'Tag-v0';
  return actions.includes('discrete') ? 'CartPole-v1' : 'Pendulum-v1';
}

const NORMALIZED = { normalizeObservation: true };
const PIXELS = { imageEncoder: { layers: [{ outputs: 1, size: 8, stride: 16 }], outputs: 2 } };
/** The buffer's frames pass 64 KiB, from which a checkpoint stores an array outside its index. */
const largeCatch = transformEnv(short('Catch-v0'), [resizeImage({ height: 96, width: 96 })]);

/** Every option is given, so that the case does not follow the defaults. */
const SEARCH = {
  ...{ search: 'gumbel', simulations: 4, openingMoves: 2, symmetries: true, gamma: 0.99, lambda: 0.8 },
  ...{
    weightDecay: 0.01,
    criticWeight: 1,
    activation: 'relu',
    layerNorm: false,
    normalizeObservation: true,
    inputs: {},
  },
};

function usualCase({ name, searches, ...listing }) {
  return searches ? stoppedRun(name, builtInEnv('TicTacToe-v0'), SEARCH) : stoppedRun(name, short(taskFor(listing)));
}

export const RUN_CASES = {
  ...Object.fromEntries(ALGORITHMS.map((listing) => [`run-${listing.name}`, usualCase(listing)])),
  'run-ppo-normalized': stoppedRun('ppo', short('Pendulum-v1'), {
    ...NORMALIZED,
    normalizeReward: true,
    klTarget: 0.01,
  }),
  'run-ppo-tensor': stoppedRun('ppo', builtInTensorEnv('TensorPendulum-v1', { maxSteps: 5 }), {
    ...NORMALIZED,
    normalizeReward: true,
  }),
  'run-ppo-workers': stoppedRun('ppo', short('CartPole-v1'), {}, { workers: 2 }),
  'run-ppo-self-play': stoppedRun('ppo', builtInEnv('TicTacToe-v0'), {}, { selfPlay: { poolSize: 2, copyEvery: 8 } }),
  'run-ppo-agents-memory': stoppedRun(...EVERYTHING),
  'run-sac-prioritized': stoppedRun('sac', short('Pendulum-v1'), { ...NORMALIZED, prioritized: {}, nSteps: 2 }),
  'run-sac-gsde': stoppedRun('sac', short('Pendulum-v1'), { gsde: 3 }),
  'run-sac-hindsight': stoppedRun('sac', short('PointReach-v0'), { hindsight: 2, nSteps: 2 }),
  'run-td3-correlated-noise': stoppedRun('td3', short('Pendulum-v1'), { exploration: 'ornstein-uhlenbeck' }),
  'run-dqn-memory': stoppedRun('dqn', short('CartPole-v1'), {
    memory: { ...MEMORY, cell: 'gru', burnIn: 1 },
    prioritized: {},
  }),
  'run-c51-measured-support': stoppedRun('c51', short('CartPole-v1'), { support: { atoms: 3 } }),
  'run-dqn-pixels': stoppedRun('dqn', largeCatch, PIXELS),
  'run-ppo-board-list': stoppedRun('ppo', coins, { inputs: COIN_INPUTS }, { stopAtPlateau: true }),
  'run-finished': finished,
};
