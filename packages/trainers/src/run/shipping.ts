import { programPolicy, type Policy } from '@rl/collectors';
import { mean } from '@rl/collectors/internal';
import type { CompiledRuntimeName, Program } from '@rl/compiler';
import type { EnvDefinition } from '@rl/envs';
import { gameRules, groupsWithPresence, specsOfGroups, transformRecipe } from '@rl/envs/internal';
import { processorRuntime, traceProgram } from '@rl/runtime';
import { UsageError, type Spec } from '@rl/tensor';
import { exampleInput, inEnvUnits, type Acting } from '../agents/acting.js';
import { groupMembers } from '../agents/group.js';
import { jointPredictions } from '../agents/predictions.js';
import type { Loop, LoopContext } from '../loops/loop.js';
import { compiledPolicy } from '../loops/source.js';
import { scoreWith, type ActionMode, type Score, type ScoreOptions } from '../policy/score.js';
import type { TrainedPolicy } from '../policy/trained-policy.js';
import type { Curve } from './curve.js';
import type { ActionTrial, RunConfig } from './summary.js';
import { allReturns, playTrials, standardError } from './trials.js';

/** A policy that repeats itself is easier to live with, so sampling must win by this many standard errors. */
const MARGIN = 0.5;
/** In the middle of a run: a trial's episodes, its longest time, and how many times as long the run trains after it. */
const GLANCE = { episodes: 10, mostMs: 3000, rest: 100 };

type Player = Policy & Disposable & { readonly runtime: string };

/** The policy that a run evaluates, saves and exports: whichever of its greedy and its sampling policy plays better. */
export class Shipping {
  /** What the last trial found. There is none if the mode is forced, or if the algorithm never samples. */
  trial?: ActionTrial;
  private mode: ActionMode;
  private readonly isOpen: boolean;
  private readonly actings: Record<ActionMode, Acting>;
  /** By `performance.now()`. */
  private nextGlanceAt = 0;
  /** What has been traced since the training ended. */
  private final?: Partial<Record<ActionMode | 'predictions', Program>>;

  constructor(
    private readonly run: LoopContext,
    private readonly loop: Loop,
    private readonly env: EnvDefinition,
    private readonly config: RunConfig,
    private readonly curve: Curve,
  ) {
    const { greedy, sampling } = loop;
    if (config.actions === 'sample' && !sampling)
      throw new UsageError(`${config.algorithm} learns a policy that never samples, so actions cannot be "sample".`);
    this.mode = config.actions === 'auto' ? 'greedy' : config.actions;
    // A network that has learned from a search was never the one to explore.
    this.isOpen = config.actions === 'auto' && sampling !== undefined && !loop.search;
    this.actings = { greedy: inEnvUnits(greedy, env.action), sample: inEnvUnits(sampling ?? greedy, env.action) };
  }

  /** The weights change no more, so from now on each program is traced only once. */
  endTraining(): void {
    this.final = {};
  }

  /** Traces the policy with its present weights. */
  program(mode = this.mode): Program {
    const acting = this.actings[mode];
    const { variables } = this.run.parts;
    return ((this.final ?? {})[mode] ??= traceProgram(acting.act, exampleInput(this.seenBy(acting), acting, 1), {
      variables,
    }));
  }

  /** That program, and the one for its predictions. */
  policy(mode = this.mode): TrainedPolicy {
    const { env } = this;
    const search = this.loop.search?.();
    const rules = gameRules(env);
    const game = rules && { players: rules.players ?? 2, ...(search && { search }) };
    const predictions = ((this.final ?? {}).predictions ??= this.tracePredictions());
    const transforms = transformRecipe(env);
    const { observation, action } = env;
    return {
      observation,
      action,
      program: this.program(mode),
      predictions,
      ...game,
      ...(transforms && { transforms }),
    };
  }

  /** The policy to keep for its training return. Until a trial has been held, that is the one which earned it. */
  candidate(): TrainedPolicy {
    return this.policy(this.isOpen && !this.trial ? 'sample' : this.mode);
  }

  /** Lets both policies play at most this many episodes, and keeps the better one. */
  async settle(episodes: number, signal?: AbortSignal, runtime?: CompiledRuntimeName): Promise<void> {
    if (!this.isOpen) return;
    const steps = this.loop.steps();
    using greedyPlayer = this.player('greedy', runtime);
    using samplingPlayer = this.player('sample', runtime);
    const [greedy, sample] = (
      await playTrials([greedyPlayer, samplingPlayer], {
        env: this.env,
        episodes,
        trainedSteps: steps,
        usualLength: this.curve.episodes > 0 ? steps / this.curve.episodes : 0,
        rng: this.run.rng.split('actions'),
        signal,
      })
    ).map(allReturns);
    const gains = greedy.slice(0, sample.length).map((value, i) => sample[i] - value);
    this.mode = mean(gains) > MARGIN * standardError(gains) ? 'sample' : 'greedy';
    this.trial = { episodes: gains.length, greedy: mean(greedy), sample: mean(sample) };
  }

  /** Settles the mode in the middle of a run, if there is time for that. Otherwise the last one stands. */
  async glance(): Promise<void> {
    const start = performance.now();
    if (start < this.nextGlanceAt) return;
    const timeUp = new AbortController();
    const timer = setTimeout(() => timeUp.abort(), GLANCE.mostMs);
    // WebAssembly compiles at once. A fault of the environment is for the training to report, if it meets it.
    await this.settle(Math.min(GLANCE.episodes, this.config.episodes), timeUp.signal, 'wasm').catch(() => {});
    clearTimeout(timer);
    this.nextGlanceAt = performance.now() + GLANCE.rest * (performance.now() - start);
  }

  /** Settles the mode, and evaluates that policy on other episodes. */
  async evaluate(options: ScoreOptions & { readonly episodes: number }, env = this.env): Promise<Score> {
    await this.settle(options.episodes, options.signal);
    const program = this.program();
    using player = this.player(this.mode, undefined, program);
    return await scoreWith(player, program, env, options);
  }

  private tracePredictions(): Program {
    const { env, loop } = this;
    const seen = loop.predictors.some(({ context }) => context) ? env.observation : this.seenBy(loop.greedy);
    const { key: _, ...example } = { ...exampleInput(seen, loop.greedy, 1), action: env.action.zeros([1]) };
    const predict = jointPredictions(
      this.run.agents,
      loop.predictors,
      groupMembers(env).map(({ action }) => action),
    );
    return traceProgram(predict, example, { variables: this.run.parts.variables });
  }

  /** Only central critics read the global state, so a game need not have one. Only a memory reads who is present. */
  private seenBy({ output }: Acting): Spec {
    const { env } = this;
    const withPresence = output.entries.recurrentState ? groupsWithPresence(env) : [];
    return env.agents ? specsOfGroups(env.agents, undefined, withPresence).observation : env.observation;
  }

  /** By default it acts on the run's runtime, or for a GPU on the processor. */
  private player(mode: ActionMode, runtime?: CompiledRuntimeName, program?: Program): Player {
    const { name, compiled } = processorRuntime();
    if (!runtime && !compiled) return { ...compiledPolicy(this.actings[mode]), runtime: name };
    return programPolicy(program ?? this.program(mode), {
      action: this.env.action,
      runtime: runtime ?? (name as CompiledRuntimeName),
    });
  }
}
