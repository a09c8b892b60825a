import { drawingProblem, evaluate, randomPolicy } from '@rl/collectors';
import { checkEnv, Rng, type EnvDefinition } from '@rl/envs';
import type { Check, Problem } from '../types.js';
import { gameLine, problemFrom, problemIn } from './problem.js';

const RANDOM_PLAY = { episodes: 100, atOnce: 5, mostMs: 500 };

/** `checkEnv`. A finding that blames `Math.random` gets the line that first called it. */
async function locatedReport(env: EnvDefinition) {
  /* eslint-disable no-restricted-properties -- The game draws these numbers. */
  const random = Math.random.bind(Math);
  let line: number | undefined;
  Math.random = () => ((line ??= gameLine(new Error())), random());
  const report = await checkEnv(env).finally(() => (Math.random = random));
  /* eslint-enable no-restricted-properties */
  const located = (message: string): Problem =>
    message.includes('Math.random') && line ? { message, line } : problemIn(message);
  return { ...report, errors: report.errors.map(located), warnings: report.warnings.map(located) };
}

/** The checks see only a few episodes of a long game, which are too few for the mark of random play in a chart. */
async function randomReturns(env: EnvDefinition): Promise<number[]> {
  const { episodes, atOnce, mostMs } = RANDOM_PLAY;
  const deadline = performance.now() + mostMs;
  const play = { env, policy: randomPolicy(env.action), episodes: atOnce, signal: AbortSignal.timeout(mostMs) };
  const returns: number[] = [];
  try {
    while (returns.length < episodes && performance.now() < deadline) {
      returns.push(...(await evaluate({ ...play, rng: new Rng(returns.length) })).returns);
    }
  } catch (error) {
    if (!play.signal.aborted) throw error;
  }
  return returns;
}

/** What `rl check-env` says of a game. */
export async function checkGame(env: EnvDefinition): Promise<Check> {
  const { errors, warnings, episodes, returnMean } = await locatedReport(env);
  let randomPlay = returnMean === null ? undefined : { episodes, returnMean };
  if (errors.length === 0) {
    try {
      const problem = await drawingProblem(env);
      if (problem !== undefined) warnings.push(problemIn(problem));
      const returns = episodes < RANDOM_PLAY.episodes ? await randomReturns(env) : [];
      if (returns.length > episodes) {
        randomPlay = { episodes: returns.length, returnMean: returns.reduce((a, b) => a + b) / returns.length };
      }
    } catch (error) {
      errors.push(problemFrom(error));
    }
  }
  const facts = {
    id: env.id,
    observation: String(env.observation),
    action: String(env.action),
    maxSteps: env.maxSteps,
    players: env.rules?.players,
    groups: env.agents && Object.keys(env.agents),
  };
  return { facts, errors, warnings, randomPlay };
}
