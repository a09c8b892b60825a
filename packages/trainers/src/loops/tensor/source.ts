import * as tf from '@tensorflow/tfjs-core';
import type { EnvDefinition } from '@rl/envs';
import { defineModule, newVariable, type Module } from '@rl/nn';
import { advance, counter, mapTensors } from '@rl/nn/internal';
import { scan, tensorRng, traceShapes, type AsArrays, type Tensors } from '@rl/runtime';
import type { LeafSpec, Rng, State, Stateful } from '@rl/tensor';
import { tensorBatch, type TensorBatch } from '@rl/tensor-envs';
import { messageOf, statefulGroup, StateReader } from '@rl/tensor/internal';
import type { Acting } from '../../agents/acting.js';
import type { EndedEpisodes, StepSource } from '../loop.js';
import type { Rollout } from '../on-policy/estimate.js';
import { TensorEpisodes } from './episodes.js';

/** The random bits of one uniform draw. */
const KEY_RANGE = 2 ** 23;

/** Options of {@link TensorSource}. */
interface TensorSourceOptions {
  /** With tensor rules, and its actions in its own units. */
  readonly env: EnvDefinition;
  /** With its actions in [−1, 1]. */
  readonly acting: Acting;
  readonly envs: number;
  readonly stepsPerEnv: number;
  readonly rng: Rng;
}

type Outcome = Record<'reward' | 'done', tf.Tensor>;

/** What {@link TensorSource.collect} gives. */
interface TensorSteps<Extra> {
  /** `[envs, time]`, with the environment's own rewards. */
  readonly rollout: Rollout;
  readonly episodes: EndedEpisodes;
  /** `[time, ...]` */
  readonly extra: Extra;
}

const envsFirst = (x: tf.Tensor): tf.Tensor => tf.transpose(x, [1, 0, ...[...x.shape.keys()].slice(2)]);

function infoNames(batch: TensorBatch, env: EnvDefinition): string[] {
  let names: string[] = [];
  traceShapes((action: Tensors) => void (names = Object.keys(batch.step(action).info)), env.action.zeros([batch.size]));
  return names;
}

/** A run's collector for a tensor environment. All that a batch changes is in variables, so it runs inside `compile`. */
export class TensorSource implements StepSource {
  readonly ready = Promise.resolve();
  readonly episodes: TensorEpisodes;
  /** Behind the policy's keys, and whatever else draws in the same call. */
  readonly rng: ReturnType<typeof tensorRng>;
  /** Why the last restore had to leave the environments out, if it did. */
  inexact: string | undefined;
  /** Those of the batches that have been recorded. */
  steps = 0;
  private readonly batch: TensorBatch;
  private readonly batches = counter();
  private readonly memory: Module;
  private readonly parts: Stateful;

  constructor(private readonly options: TensorSourceOptions) {
    const { env, acting, envs, rng } = options;
    this.batch = tensorBatch(env, { size: envs, rng, unitActions: true });
    this.rng = tensorRng(rng.split('policy'));
    this.episodes = new TensorEpisodes(envs, infoNames(this.batch, env));
    const remembered = acting.output.entries.recurrentState as LeafSpec | undefined;
    const recurrentState = remembered && newVariable(() => tf.zeros([envs, ...remembered.shape]), false);
    this.memory = defineModule('the collector', recurrentState ? { recurrentState } : {});
    const parts = { envs: this.batch, rng: this.rng, episodes: this.episodes, memory: this.memory };
    this.parts = statefulGroup('the collector', parts);
  }

  get activity(): number {
    return this.steps;
  }

  /**
   * Lets the policy play one batch.
   *
   * @param onStep - Sees each step's outcome, `[envs, 1]`, and gives what `extra` is to hold of it.
   */
  collect<Extra extends Tensors | undefined>(onStep: (outcome: Outcome) => Extra): TensorSteps<Extra> {
    const { batch, batches } = this;
    const { acting, envs, stepsPerEnv } = this.options;
    const { recurrentState: memory } = this.memory.variables;
    const times = tf.add(tf.mul(tf.cast(batches, 'float32'), stepsPerEnv), tf.range(0, stepsPerEnv));
    const keys = tf.cast(tf.mul(this.rng.uniform([stepsPerEnv, envs, 2]), KEY_RANGE), 'int32');
    advance(batches);
    const play = (key: tf.Tensor, time: tf.Tensor): Tensors => {
      const seen = {
        observation: batch.observation(),
        isFirst: batch.isFirst(),
        ...(memory && { recurrentState: tf.clone(memory) }),
      };
      const policySteps = tf.broadcastTo(tf.mul(time, envs), [envs, 1]);
      const { action, actionLogProb, recurrentState } = acting.act({ ...seen, key, policySteps });
      memory?.assign(recurrentState!);
      const outcome = batch.step(action);
      const { observation, reward, terminated, done } = outcome.next;
      const rollout = {
        ...seen,
        action,
        ...(actionLogProb && { actionLogProb }),
        done,
        next: { observation, reward, terminated },
      };
      const extra = onStep({ reward, done });
      return { rollout, episodes: this.episodes.step(outcome), ...(extra && { extra }) };
    };
    const { output } = scan(
      (carry, { key, time }) => ({ carry, output: play(key, time) }),
      {},
      { key: keys, time: times },
    );
    const { rollout, episodes, extra } = output as Record<string, Tensors>;
    return {
      rollout: mapTensors(rollout, envsFirst) as Rollout,
      episodes: this.episodes.summarize(episodes as EndedEpisodes),
      extra: extra as Extra,
    };
  }

  /** Takes note of a batch, once the call that collected it has ended. */
  record(episodes: AsArrays<EndedEpisodes>): void {
    this.episodes.record(episodes, this.steps);
    this.steps += episodes.returns.data.length;
  }

  /** A call that fails changes no variable, so the run is as it was before that round. */
  abandon(): Promise<boolean> {
    return Promise.resolve(true);
  }

  saveState(): State {
    this.inexact = undefined;
    return { steps: this.steps, collector: this.parts.saveState(), inexact: null };
  }

  /** From a checkpoint whose environments were stepped one by one, or have changed since, it takes only the steps. */
  restoreState(state: State): void {
    const { envs, stepsPerEnv } = this.options;
    const saved = new StateReader('the collector', state, ['steps', 'collector', 'inexact']);
    this.steps = saved.counter('steps');
    tf.tidy(() => this.batches.assign(tf.scalar(this.steps / (envs * stepsPerEnv), 'int32')));
    try {
      this.parts.restoreState(saved.record('collector'));
    } catch (error) {
      this.inexact = messageOf(error);
    }
  }

  close(): void {
    for (const part of [this.batch, this.rng, this.episodes, this.memory]) part.close();
    tf.dispose(this.batches);
  }
}
