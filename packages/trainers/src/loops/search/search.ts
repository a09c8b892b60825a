import * as tf from '@tensorflow/tfjs-core';
import type { CompiledRuntimeName } from '@rl/compiler';
import { isPromise, quietly } from '@rl/envs/internal';
import { processorRuntime, toArrays, traceProgram } from '@rl/runtime';
import { selfPlayers, type Positions, type Weights } from '@rl/search/internal';
import type { TensorDict } from '@rl/tensor';
import { exampleInput } from '../../agents/acting.js';
import type { AlgorithmDefinition } from '../../algorithm/define.js';
import type { LoopOptions } from '../../algorithm/options.js';
import type { Loop, LoopContext } from '../loop.js';
import { SelfPlayGames } from './games.js';
import { Rating } from './rating.js';
import { searchTrainer } from './trainer.js';

/** The leaves that the network takes at once. */
const ROWS = 32;

/**
 * Plays a batch of positions with search while it learns from the earlier ones. The games always use the weights from
 * before the round's updates, so it does not matter which threads play them.
 */
export function searchLoop(
  run: LoopContext,
  definition: AlgorithmDefinition<'search'>,
  options: LoopOptions<'search'>,
): Loop {
  const { env } = run.agents;
  const { players = 2 } = env.rules!;
  const { simulations, openingMoves, gamma: discount, lambda, stepsPerEnv } = options;
  const trainer = searchTrainer(run, definition, options);
  const { acting, updates } = trainer;
  const program = traceProgram(acting.act, exampleInput(env.observation, acting, ROWS));
  const variables = program.weights.map(({ name }) => tf.engine().registeredVariables[name]);
  // In the program's order, since the names that TensorFlow.js gives differ from process to process.
  const weightsNow = (): Weights => variables.map((variable) => toArrays(variable));
  const { name, compiled } = processorRuntime();
  const settings = {
    ...{ method: trainer.parts.search, proofs: true, simulations, openingMoves, discount, lambda, steps: stepsPerEnv },
    program,
    runtime: compiled ? (name as CompiledRuntimeName) : 'wasm',
    rng: run.rng.split('self-play').saveState(),
  };
  const threads = selfPlayers(env, settings, run);
  run.parts.keep('threads', { close: () => threads.close() });
  const games = new SelfPlayGames(threads, options);
  const rating = players > 1 ? run.parts.keep('rating', new Rating(players, threads)) : undefined;
  const rate = (): ReturnType<Loop['round']> => rating?.measure(games.steps, weightsNow());

  const store = (batch: TensorDict<Positions>): ReturnType<Loop['round']> => {
    trainer.store(batch);
    if (updates.value === 0) trainer.learn();
    return rating?.isDue(games.steps) || games.steps >= run.steps ? rate() : undefined;
  };
  return {
    source: games,
    start: async () => rating?.start(weightsNow()),
    round() {
      const batch = games.nextBatch(weightsNow());
      if (isPromise(batch)) quietly(batch);
      if (updates.value > 0) trainer.learn();
      return isPromise(batch) ? batch.then(store) : store(batch);
    },
    finish: rate,
    steps: () => games.steps,
    updates: () => updates.value,
    latest: () => trainer.latest,
    takeEpisodes: () => games.takeEpisodes(),
    ...(rating && { ratings: () => rating.points }),
    greedy: acting,
    predictors: [trainer.predictor],
    search: { players, discount },
  };
}
