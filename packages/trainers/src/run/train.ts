import { asTask, unlessAborted } from '@rl/collectors/internal';
import type { Program } from '@rl/compiler';
import type { ActionOf, EnvDefinition, ObservationOf } from '@rl/envs';
import { precisionProblem } from '@rl/envs/internal';
import { currentRuntime } from '@rl/runtime';
import { UsageError, type Spec, type State } from '@rl/tensor';
import { checkOptions } from '@rl/tensor/internal';
import { CLOCK, RunClock } from '../loops/clock.js';
import type { Loop } from '../loops/loop.js';
import { PartRegistry } from '../model/registry.js';
import { actingFunction, type Predictions, type TrainedPolicy } from '../policy/trained-policy.js';
import { Budget } from './budget/budget.js';
import { BUDGET_KEYS, needsClock } from './budget/options.js';
import { Checkpointer, latestCheckpoint } from './checkpoints/checkpointer.js';
import { storedConfig } from './checkpoints/format.js';
import type { CheckpointOptions } from './checkpoints/store.js';
import { checkPlayable } from './choose/search.js';
import { Curve } from './curve.js';
import { drive, type LiveRun } from './drive.js';
import { easedIn } from './from/easing.js';
import { loadWeights } from './from/weights.js';
import { blameBufferSize, checkRoom } from './limits.js';
import { checkMonitorOptions, Monitor, MONITOR_OPTIONS, type MonitorOptions } from './monitor.js';
import { tensorEnvReason } from './one-call.js';
import { storedAlgorithm, withChoices, type OpenRequest } from './open-request.js';
import { allOptions, planRun, replanRun } from './plan.js';
import { Replays } from './replays.js';
import type { RunRequest } from './request.js';
import { SelfPlay } from './self-play/self-play.js';
import { Shipping } from './shipping.js';
import { startLoop } from './start-loop.js';
import type { CurvePoint, Progress, RunConfig, RunSummary } from './summary.js';
import { randomReturns } from './trials.js';
import { judge } from './verdict/judge.js';

/** Options of {@link train}. */
export interface TrainOptions<O extends Spec = Spec, A extends Spec = Spec> extends OpenRequest, MonitorOptions {
  readonly env: EnvDefinition<O, A>;
  /**
   * Called about ten times a second, and after the last step. If it returns a promise, the run and its clock pause
   * until that is fulfilled.
   */
  onProgress?(progress: Progress, run: LiveRun<O, A>): unknown;
  /** Stops the run, which then writes a checkpoint if it has `checkpoints`, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /**
   * Saves the run now and then. If the store already holds a checkpoint, the run continues from there, and the
   * checkpoint's settings take the place of presets and defaults. With a larger budget, a finished run goes on too.
   */
  readonly checkpoints?: CheckpointOptions;
}

/** What a run leaves. There is nothing to dispose. */
export interface Agent<O extends Spec = Spec, A extends Spec = Spec> extends Predictions<O, A> {
  /** The action for one observation, in the environment's own units. */
  act(observation: ObservationOf<O>): ActionOf<A>;
  /** Starts a new episode: a policy with memory forgets the last one. */
  reset(): void;
  readonly policy: TrainedPolicy<O, A>;
  readonly config: RunConfig;
  /** The reasons for the settings that the run chose, as in its summary. */
  readonly choices: NonNullable<RunSummary['choices']>;
  readonly summary: RunSummary;
  readonly curve: readonly CurvePoint[];
}

const TRAIN_OPTIONS = [
  ...[
    'algorithm',
    'env',
    'dataset',
    ...BUDGET_KEYS,
    'from',
    'curriculum',
    'seed',
    'episodes',
    'actions',
    'workers',
    'workerTimeout',
    'remote',
  ],
  ...['selfPlay', ...Object.keys(MONITOR_OPTIONS), 'shards', 'onProgress', 'signal', 'checkpoints'],
] as (keyof TrainOptions)[];

/** Refuses an observation whose values float32 would merge. */
async function checkPrecision(env: EnvDefinition, seed: number, signal: AbortSignal | undefined): Promise<void> {
  // Any other fault of the environment is left to the training, which says where it happened and saves what it can.
  const probe = asTask(() => precisionProblem(env, seed)).catch(() => undefined);
  const problem = await unlessAborted(probe, signal);
  if (problem !== undefined) throw new UsageError(problem);
}

/** Settles a new run, with what it chooses, or one that goes on from a checkpoint, which has chosen already. */
async function settled(
  given: TrainOptions,
  checkpoint: State | undefined,
): Promise<{ request: TrainOptions & RunRequest; config: RunConfig; choices: RunSummary['choices'] }> {
  if (checkpoint === undefined) {
    const { request, reasons } = await withChoices(given, { signal: given.signal });
    const config = planRun(request);
    const choices = reasons.concat(tensorEnvReason(request, config) ?? []);
    return { request, config, choices: choices.length > 0 ? choices : undefined };
  }
  const earlier = storedConfig(checkpoint);
  const request = { ...given, algorithm: given.algorithm ?? storedAlgorithm(earlier), from: undefined };
  const config = replanRun(request, earlier);
  checkPlayable(request.env, request.algorithm);
  return { request, config, choices: checkpoint.choices as RunSummary['choices'] };
}

/**
 * Trains an agent on the current runtime, and evaluates it. For one release, runtime, processor and C compiler, a seed
 * always gives the same weights, with any number of workers unless they run free. On a tensor environment, a run without
 * workers draws other random numbers than one with them.
 *
 * @example
 * const agent = await train({ env: builtInEnv('CartPole-v1') });
 * agent.act([0, 0, 0.1, 0]); // 1
 */
export async function train<O extends Spec, A extends Spec>(options: TrainOptions<O, A>): Promise<Agent<O, A>> {
  return trainWith(options, (loop) => loop);
}

/** {@link train}, on what `adapt` makes of the algorithm's loop. */
export async function trainWith<O extends Spec, A extends Spec>(
  options: TrainOptions<O, A>,
  adapt: (loop: Loop, run: { request: RunRequest; config: RunConfig; parts: PartRegistry }) => Loop,
): Promise<Agent<O, A>> {
  checkOptions('train', options, TRAIN_OPTIONS);
  const checkpoint = options.checkpoints && (await latestCheckpoint(options.checkpoints));
  const { request, config, choices } = await settled(options as TrainOptions, checkpoint);
  const { algorithm, env, from, signal, checkpoints, onProgress } = request;
  checkMonitorOptions(request);
  checkRoom(config, request);
  const { seed } = config;
  if (checkpoint === undefined) await checkPrecision(env, seed, signal);
  const selfPlay = config.selfPlay && new SelfPlay(env, config.selfPlay);
  const parts = new PartRegistry();
  const { loop: loopName } = algorithm.factory.definition;
  try {
    const clock = needsClock(config) ? parts.keep(CLOCK, new RunClock()) : undefined;
    const [run, started] = startLoop(request, config, selfPlay?.env ?? env, parts, clock);
    const learning = adapt(started, { request, config, parts });
    const { envs = 0, warmupSteps = 0 } = allOptions(algorithm.factory, config.options);
    const curve = new Curve(config, envs);
    const { curriculum } = run;
    const budget = new Budget(config, {
      curve,
      clock,
      curriculum,
      envs,
      warmupSteps,
      holdSteps: config.from?.holdSteps,
    });
    const shipping = new Shipping(run, learning, env, config, curve);
    const greedy = (): Program => shipping.program('greedy');
    if (from) loadWeights(from, { algorithm: config.algorithm, agents: run.agents, parts, program: greedy() });
    if (from && config.stopAtPlateau) budget.startAt(await randomReturns(env, run.rng.split('start'), signal));
    const eased = config.from?.holdSteps ? easedIn(learning, parts, greedy, { ...config.from, warmupSteps }) : learning;
    const loop = selfPlay?.join(parts, eased, greedy) ?? eased;
    const saved = { config, choices, env, parts, loop, budget, curve, shipping, keepsSteps: loopName === 'off-policy' };
    const replays = Replays.for(request, config, shipping);
    const checkpointer = checkpoints && new Checkpointer(checkpoints, { ...saved, replays });
    const monitor = new Monitor(request, config, shipping, curve);
    await checkpointer?.resume(checkpoint, signal);
    await monitor.start(checkpointer?.loggedSteps ?? loop.steps(), env.id);
    await loop.start?.(signal);
    replays?.start(loop.steps());
    const policyNow = (): TrainedPolicy => shipping.policy();
    const watchers = { monitor, checkpointer, replays, signal, policyNow, onProgress };
    const trainSeconds = await drive({ loop, budget, curve, curriculum, ...watchers });
    shipping.endTraining();
    const compileSeconds = parts.compileSeconds + (checkpointer?.earlier.compileSeconds ?? 0);
    const conclude = async (): Promise<RunSummary> => {
      await unlessAborted(
        asTask(async () => loop.finish?.()),
        signal,
      );
      const score = await shipping.evaluate({ episodes: config.episodes, seed, signal });
      const reached = curriculum && { difficulty: curriculum.difficulty };
      const rated = loop.ratings && { ratings: loop.ratings() };
      const counts = { ending: budget.ending!, ...reached, ...rated, steps: loop.steps(), updates: loop.updates() };
      const hasSequenceModel = loop.predictors.some(({ sequenceModel }) => sequenceModel);
      const kind = { isOffline: loopName === 'offline', searches: loopName === 'search', hasSequenceModel };
      const finished = { env, config, score, curve: curve.points, ...counts, ...kind };
      const verdict = await judge(finished, run.rng.split('random play'), signal);
      const trial = shipping.trial && { actionTrial: shipping.trial };
      return {
        ...verdict,
        ...score,
        ...trial,
        ...(choices && { choices }),
        runtime: currentRuntime().name,
        ...counts,
        trainSeconds,
        compileSeconds,
      };
    };
    const summary = await conclude().catch(async (error) => {
      await checkpointer?.keepUnevaluated(trainSeconds);
      throw error;
    });
    await checkpointer?.finish(trainSeconds);
    await replays?.record(loop.steps(), signal);
    const policy = shipping.policy() as TrainedPolicy<O, A>;
    const act = actingFunction(policy, { seed });
    return { ...act, act, policy, config, choices: choices ?? [], summary, curve: curve.points };
  } catch (error) {
    blameBufferSize(error, loopName === 'offline');
    throw error;
  } finally {
    await parts.close();
  }
}
