import { RUNTIMES } from '@rl/runtime';
import { schema, type Schema } from '@rl/tensor';
import { BUDGET_KEYS } from '@rl/trainers/internal/node';
import { description, pipe } from 'valibot';

const { count, countOrZero, fraction, nonNegative, oneOf, positive, record, string } = schema;

const setting = <T>(values: Schema<T>, help: string): Schema<T | undefined> =>
  schema.optional(pipe(values, description(help)));

/** The settings that the command itself checks and uses. */
export const COMMAND_SETTINGS = {
  runtime: setting(
    oneOf(['auto', ...RUNTIMES]),
    'What computes the networks. Default: auto, the fastest that works on the CPU.',
  ),
  threads: setting(count, 'The most threads to compute on. It changes no result. Default: one for each core.'),
  checkpointSeconds: setting(nonNegative, 'The seconds between checkpoints. Default: 30, or more for large ones.'),
  logEvery: setting(
    count,
    'The steps from one log entry to the next. Default: a 200th of the run, or fewer at first if its end is open.',
  ),
  evaluation: setting(
    record({
      every: pipe(count, description('The steps from one evaluation to the next.')),
      episodes: setting(count, 'The episodes of each evaluation. Default 10.'),
      env: setting(string, "Another environment with the same specs, or a record of options over the run's own."),
    }),
    'Evaluates the policy during the run. Default: only at the end.',
  ),
};

/** Every setting that belongs to a run and not to its algorithm. The JSON Schema of config files is made from it. */
export const RUN_SETTINGS = {
  algorithm: setting(string, 'One of "rl algorithms", or the path of a module. Default: chosen for the environment.'),
  env: setting(
    string,
    'A built-in id, gym:ID, pettingzoo:ID, or the path of a module. Its options are the keys env.NAME.',
  ),
  dataset: setting(string, 'The path of a dataset to learn from, or to start a replay buffer with.'),
  steps: setting(
    count,
    "Steps over all environments; offline, updates. Default: the preset's, chosen, or the algorithm's.",
  ),
  minutes: setting(positive, 'The longest time to train. With it and without steps, time is the only limit.'),
  stopAtReturn: setting(
    schema.number(),
    "Ends the run once an evaluation's mean return reaches this. Without evaluation: that of the last 20 training episodes.",
  ),
  stopAtPlateau: setting(
    schema.boolean,
    'Ends the run once its return stops rising. Default: on, if the algorithm and the length are chosen for you.',
  ),
  from: setting(string, 'The path of a run whose weights this one starts from.'),
  curriculum: setting(schema.boolean, 'False trains at full difficulty from the start. Default true.'),
  seed: setting(countOrZero, 'The seed of all random numbers. Default 0.'),
  episodes: setting(count, 'The episodes of the final evaluation. Default 100.'),
  actions: setting(
    oneOf(['auto', 'greedy', 'sample']),
    'Whether the saved policy takes its most likely action (greedy) or samples one. Default: auto, the better of the two.',
  ),
  shards: setting(count, 'The threads that each learn from a shard of the batch. Default 1.'),
  workers: setting(
    countOrZero,
    'The threads that step the environments. Default 0; 2 for impala; threads for alphazero.',
  ),
  workerTimeout: setting(positive, 'The seconds that a worker may take over one step. Default 60.'),
  selfPlay: setting(
    record({
      poolSize: setting(count, "How many of the agent's latest copies are kept as opponents. Default 20."),
      copyEvery: setting(count, 'The steps from one copy to the next. Default: a fiftieth of the run.'),
      randomGames: setting(fraction, 'The share of games that are against a random player. Default 0.2.'),
      randomMoves: setting(fraction, "The share of a copy's moves that are random. Default 0.2."),
    }),
    'Whom the agent faces while it learns a game without search.',
  ),
  queueLength: setting(count, 'With --redis: the most batches that the server holds. Default 8.'),
  maxPolicyLag: setting(
    countOrZero,
    'With --redis: a batch whose weights are more versions old than this is dropped. Default 100.',
  ),
  serverTimeout: setting(positive, 'With --redis: the seconds to wait for a server that was lost. Default 300.'),
  ...COMMAND_SETTINGS,
};

export const RUN_KEYS: readonly string[] = Object.keys(RUN_SETTINGS);

/** The settings that `train` takes as they are. */
export const TRAIN_KEYS: readonly string[] = [
  ...BUDGET_KEYS,
  ...['curriculum', 'seed', 'episodes', 'actions', 'selfPlay', 'shards', 'workers'],
];
