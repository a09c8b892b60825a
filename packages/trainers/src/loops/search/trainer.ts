import * as tf from '@tensorflow/tfjs-core';
import { inMemory, replayBuffer } from '@rl/buffers';
import { narrow, type Categorical } from '@rl/nn';
import type { LossResult } from '@rl/objectives';
import { clamp, keyedRng, type AsArrays, type Tensors } from '@rl/runtime';
import { positionSpec, type Positions } from '@rl/search/internal';
import { composite, unbounded, UsageError, type TensorDict } from '@rl/tensor';
import { formatShape } from '@rl/tensor/internal';
import type { Acting } from '../../agents/acting.js';
import type { Predictor } from '../../agents/predictions.js';
import type { AlgorithmDefinition } from '../../algorithm/define.js';
import type { LoopOptions } from '../../algorithm/options.js';
import type { SearchParts, SearchRows } from '../../algorithm/parts.js';
import type { EncodedObservation } from '../../model/preprocessor.js';
import { groupLearner } from '../group-learner.js';
import { GroupTask } from '../group-task.js';
import { stepsInRounds, UpdateCount, type LoopContext } from '../loop.js';
import { symmetricRows } from './symmetries.js';
import { ValueScale } from './value-scale.js';
import { growingWindow } from './window.js';

/** A score is the sum over many moves, so what one move changes is a small share of a value. */
const MOVE_SHARE = 0.05;
/** While no value has had a size, any difference between two counts. */
const LEAST_UNIT = 2 ** -100;

type Stored = Omit<SearchRows, 'observation'> & { readonly observation: Tensors };

/** The networks of a run with search, and how they learn from a window of its latest positions. */
export interface SearchTrainer {
  readonly parts: SearchParts;
  /** Each gives a move, and the `logits` and `values` that a search reads. */
  readonly greedy: Acting;
  readonly sampling: Acting;
  /** A difference between two of those values that matters. A search's `leastSpread` is in this unit. */
  readonly unit: number;
  readonly predictor: Predictor;
  readonly updates: UpdateCount;
  /** What the last update returned. */
  readonly latest?: AsArrays<LossResult>;
  store(batch: TensorDict<Positions>): void;
  /** Makes the updates that are still due by a step. */
  learnUntil(steps: number): void;
}

export function searchTrainer(
  run: LoopContext,
  definition: AlgorithmDefinition<'search'>,
  options: LoopOptions<'search'>,
): SearchTrainer {
  const { agents } = run;
  const { env } = agents;
  const [group] = agents.groups;
  const { observation: view, moves, score } = env.rules!;
  const { envs, stepsPerEnv, batchSize, epochs } = options;
  const steps = stepsInRounds(run.steps, options);
  const updatesPerRound = Math.ceil((epochs * envs * stepsPerEnv) / batchSize);
  const updatesBy = (step: number): number => updatesPerRound * (step / (envs * stepsPerEnv));
  const task = new GroupTask(group, { agents, definition, steps, updates: updatesBy(steps) });
  const { players } = task;
  const parts = task.adopt(() => definition.build(task, options));
  const scale = score && new ValueScale(run.parts);
  const spec = positionSpec(view, moves, players);

  /** In the game's own units. What one of several players gains, the others lose. */
  const expected = (observation: EncodedObservation): tf.Tensor => {
    const raw = parts.critic.apply(observation);
    if (raw.shape.at(-1) !== players) {
      const given = formatShape(raw.shape).replace(/\d+/, 'batch');
      throw new UsageError(`${definition.name}: the critic must give [batch, task.players], but gives ${given}.`);
    }
    const values = players > 1 ? tf.sub(raw, tf.mean(raw, -1, true)) : raw;
    return scale ? tf.mul(values, scale.size) : clamp(values, -1, 1);
  };
  const acting = (choose: (policy: Categorical, key: tf.Tensor) => tf.Tensor): Acting => ({
    output: composite({
      action: env.action,
      logits: unbounded({ shape: [moves] }),
      values: unbounded({ shape: [players] }),
    }),
    act(input) {
      const observation = group.encode(input.observation);
      const policy = parts.actor.apply(observation);
      if (!policy.logProbs)
        throw new UsageError(`${definition.name}: the actor must give a Categorical, as categoricalActor does.`);
      return { action: choose(policy, input.key), logits: policy.logProbs, values: expected(observation) };
    },
  });

  const learner = groupLearner<Stored, SearchRows>(run, group, parts, {
    where: `The loss of ${definition.name}`,
    example: (rows) => spec.zeros([rows]) as Positions,
    toBatch: ({ observation, policyTarget, valueTarget }) => ({
      observation: group.encode(observation),
      policyTarget,
      valueTarget: scale ? scale.divide(valueTarget) : valueTarget,
    }),
    prepare: (batch) => batch,
  });
  const storage = inMemory<Positions>({ capacity: Math.min(options.bufferSize, steps), spec });
  const sampling = { sampler: growingWindow(), batchSize, rng: run.rng.split('sampling') };
  const window = run.parts.keep('buffer', replayBuffer({ storage, ...sampling }));
  const turning = run.parts.keep('symmetries', run.rng.split('symmetries'));
  const turn = options.symmetries ? symmetricRows(env, options.inputs, turning) : undefined;
  const count = run.parts.keep('updates', new UpdateCount());
  let sample: ReturnType<typeof window.sample> | undefined;
  let latest: SearchTrainer['latest'];

  return {
    parts,
    greedy: acting((policy) => policy.deterministicSample()),
    sampling: acting((policy, key) => policy.sample(keyedRng(key)).value),
    get unit() {
      return scale ? MOVE_SHARE * scale.value || LEAST_UNIT : 1;
    },
    predictor: {
      actor: parts.actor,
      stateCritic: { ...parts.critic, apply: (seen) => narrow(expected(seen as EncodedObservation), 1, 0, 1) },
      rewardScale: () => 1,
    },
    updates: count,
    get latest() {
      return latest;
    },
    store(batch) {
      window.extend(batch);
      group.preprocessor.observe(batch.fields.observation);
      scale?.observe(batch.fields.valueTarget.data);
    },
    learnUntil(step) {
      for (; count.value < updatesBy(step); count.value++) {
        sample = window.sample({ into: sample });
        turn?.(sample.batch.fields);
        latest = learner.update(sample.batch, latest);
      }
    },
  };
}
