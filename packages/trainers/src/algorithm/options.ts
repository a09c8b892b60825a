import { MOST_SIMULATIONS, USUAL_DISCOUNT } from '@rl/search/internal';
import { option, schema, type OptionValues } from '@rl/tensor';
import { withDefaultValues } from '@rl/tensor/internal';
import { memorySchema, NETWORK_OPTIONS } from '../model/options.js';

/* The options that each loop reads. An algorithm adds its own to them. */

const { boolean, count, countOrZero, fraction, optional, orNull, positive } = schema;

const gamma = option(fraction, 0.99, 'The discount. About 1/(1 − gamma) steps ahead count.');
const ENVS = 'How many environments step together.';
const STEPS_PER_ENV = 'How many steps each environment takes before the next updates.';
const MEMORY =
  'Makes the policy recurrent: gru, lstm, transformer, { cell, size, sequenceLength }, or null for no memory.';

const novelty = option(
  orNull(schema.either(positive, schema.record({ weight: optional(positive), halfLife: optional(positive) }))),
  null,
  'A fading bonus for new states, where rewards are rare: a weight such as 1, { weight, halfLife }, or null for none.',
);

/** They have an effect only with many agents. */
export const AGENT_OPTIONS = {
  sharedWeights: option(boolean, true, 'Whether the agents of a group have one set of weights, which learns faster.'),
  centralCritic: option(
    boolean,
    false,
    "Let the critic see the global state, and off-policy the other agents' actions.",
  ),
};

const ON_POLICY = {
  ...withDefaultValues(NETWORK_OPTIONS, { activation: 'tanh' }),
  envs: option(count, 8, ENVS),
  stepsPerEnv: option(count, 128, STEPS_PER_ENV),
  epochs: option(
    count,
    10,
    'The passes over each batch. More need fewer steps, but stray further from the old policy.',
  ),
  batchSize: option(orNull(count), 256, 'The steps of one update, or null for all that were collected.'),
  gamma,
  lambda: option(
    fraction,
    0.95,
    'The λ of the returns. Lower trusts the critic more, and higher trusts the rewards more.',
  ),
  normalizeReward: option(boolean, true, 'Divide rewards by the running standard deviation of the discounted return.'),
  novelty,
  memory: option(memorySchema(false), null, MEMORY),
  ...AGENT_OPTIONS,
};

const priorities = schema.record({ alpha: optional(fraction), beta: optional(schema.annealed({ min: 0, max: 1 })) });

const OFFLINE = {
  ...NETWORK_OPTIONS,
  batchSize: option(count, 256, 'The steps of one update.'),
  gamma,
  nSteps: option(count, 1, 'The rewards that a target sums before it bootstraps. More learn faster, with more bias.'),
  prioritized: option(orNull(priorities), null, 'Prioritized replay as { alpha, beta }, or null to sample uniformly.'),
  normalizeReward: option(boolean, true, 'Divide rewards by their typical size, so that their unit does not matter.'),
  memory: option(memorySchema(true), null, MEMORY),
};

const relabelling = schema.record({
  copies: optional(count),
  strategy: optional(schema.oneOf(['future', 'episode', 'final'])),
});

const OFF_POLICY = {
  ...OFFLINE,
  envs: option(count, 1, ENVS),
  stepsPerEnv: option(count, 1, STEPS_PER_ENV),
  warmupSteps: option(countOrZero, 1000, 'The steps with random actions before learning starts.'),
  updatesPerStep: option(
    positive,
    1,
    'The updates for each step after the warm-up. More need fewer steps, and more time.',
  ),
  bufferSize: option(count, 1_000_000, 'The most steps that the replay buffer keeps.'),
  hindsight: option(
    orNull(schema.either(count, relabelling)),
    null,
    'For a task with a goal, also learn each step with goals that were reached: so many copies, such as 4, { copies, strategy }, or null.',
  ),
  novelty,
  ...AGENT_OPTIONS,
};

const SEARCH = {
  ...withDefaultValues(NETWORK_OPTIONS, { hidden: [64] }),
  simulations: option(
    schema.number({ min: 1, max: MOST_SIMULATIONS, integer: true }),
    16,
    'The positions that the search looks at for each move. More give better games, and fewer of them.',
  ),
  envs: option(count, 64, 'How many games are played at once.'),
  stepsPerEnv: option(count, 32, 'How many moves are made in each game before the next updates.'),
  openingMoves: option(countOrZero, 8, 'Each game begins with up to so many random moves, so that games differ.'),
  symmetries: option(boolean, true, 'Learn each position also turned or mirrored, in the ways that the game allows.'),
  bufferSize: option(count, 262_144, 'The most positions that are learned from. Until then, it is the latest 30%.'),
  epochs: option(positive, 3, 'How often a position is learned from, on average.'),
  batchSize: option(count, 256, 'The positions of one update.'),
  gamma: option(schema.number({ above: 0, max: 1 }), USUAL_DISCOUNT, "The discount for each player's move."),
  lambda: option(fraction, 0.8, 'The λ of the returns. Lower trusts the search more, and higher how the game went on.'),
};

export const LOOP_OPTIONS = { 'on-policy': ON_POLICY, 'off-policy': OFF_POLICY, offline: OFFLINE, search: SEARCH };

/**
 * Where an algorithm's steps come from. `on-policy` collects a batch, learns from it in minibatches and drops it.
 * `off-policy` keeps every step in a replay buffer, and samples from that. `offline` samples from a dataset.
 * `search` plays a game against itself with tree search, and samples from the latest positions.
 */
export type LoopName = keyof typeof LOOP_OPTIONS;

/** The options that a loop reads, such as `gamma` and `batchSize`. `rl algorithms NAME` describes each. */
export type LoopOptions<Loop extends LoopName> = OptionValues<(typeof LOOP_OPTIONS)[Loop]>;
