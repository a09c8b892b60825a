import type { CompiledRuntimeName } from '@rl/compiler';
import type { Awaitable } from '@rl/envs';
import { isPromise, quietly } from '@rl/envs/internal';
import { processorRuntime, toArrays, traceProgram } from '@rl/runtime';
import { selfPlayers, type Played, type Weights } from '@rl/search/internal';
import { exampleInput } from '../../agents/acting.js';
import type { AlgorithmDefinition } from '../../algorithm/define.js';
import type { LoopOptions } from '../../algorithm/options.js';
import type { Loop, LoopContext } from '../loop.js';
import { SelfPlayGames } from './games.js';
import { Rating } from './rating.js';
import { searchTrainer } from './trainer.js';

/** The most leaves that the network takes at once. It computes all its rows, so it has no more than a thread has games. */
const MOST_ROWS = 32;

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
  const { simulations, openingMoves, gamma: discount, lambda, envs, stepsPerEnv } = options;
  const trainer = searchTrainer(run, definition, options);
  const { greedy, sampling, updates } = trainer;
  const { variables } = run.parts;
  const rows = Math.min(Math.ceil(envs / Math.max(run.workers, 1)), MOST_ROWS);
  const program = traceProgram(greedy.act, exampleInput(env.observation, greedy, rows), { variables });
  const changing = program.weights.filter(({ name }) => name in variables);
  const weightsNow = (): Weights => Object.fromEntries(changing.map(({ name }) => [name, toArrays(variables[name])]));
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
  const rate = (steps: number): Awaitable<void> => rating?.measure(steps, weightsNow(), trainer.unit);

  /** The batch is stored last, so a round that fails in a game or in a duel can be repeated as it was. */
  const conclude = (played: Played[], steps: number): Awaitable<void> => {
    const store = (): void =>
      games.change(() => {
        trainer.store(games.accept(played));
        // Only in the first round, which had nothing to learn from, is there anything left.
        trainer.learnUntil(steps);
      });
    const isRated = updates.value > 0 && (rating?.isDue(steps) || steps >= run.steps);
    const rated = isRated ? rate(steps) : undefined;
    return isPromise(rated) ? rated.then(store) : store();
  };
  return {
    source: games,
    start: async () => rating?.start(weightsNow()),
    round() {
      const steps = games.steps + envs * stepsPerEnv;
      const played = games.play(weightsNow(), trainer.unit);
      if (isPromise(played)) quietly(played);
      if (games.steps > 0) games.change(() => trainer.learnUntil(steps));
      return isPromise(played) ? played.then((shares) => conclude(shares, steps)) : conclude(played, steps);
    },
    finish: () => rate(games.steps),
    steps: () => games.steps,
    updates: () => updates.value,
    latest: () => trainer.latest,
    takeEpisodes: () => games.takeEpisodes(),
    ...(rating && { ratings: () => rating.points }),
    greedy,
    sampling,
    predictors: [trainer.predictor],
    search: () => ({ discount, unit: trainer.unit }),
  };
}
