import * as tf from '@tensorflow/tfjs-core';
import type { EnvDefinition } from '@rl/envs';
import type { Tensors } from '@rl/runtime';
import type { Fields, Rng, Spec } from '@rl/tensor';
import type { LearnedAction } from '../algorithm/define.js';
import { featureExtractor, type FeatureExtractor } from '../model/feature-extractor.js';
import { memoryPerAgent, memorySettings, recurrentMemory, type Memory } from '../model/memory.js';
import type { ModelOptions } from '../model/options.js';
import type { PartRegistry } from '../model/registry.js';
import { Preprocessor, type EncodedObservation, type PreprocessedSpec } from '../model/preprocessor.js';
import { ActionView, learnedKind } from './action-view.js';
import { presence, presentRows } from './presence.js';

/** Who belongs to a group. */
export interface Members {
  /** The group's key. Without one, it is the only agent of its environment, and its arrays have no axis of agents. */
  readonly name?: string;
  readonly count: number;
  /** The number of its first agent, among those of all groups. */
  readonly first: number;
  /** One agent's specs. */
  readonly observation: Spec;
  readonly action: Spec;
}

/** The groups of an environment. One without any has a group without a name. */
export function groupMembers({ agents, observation, action }: EnvDefinition): Members[] {
  if (!agents) return [{ count: 1, first: 0, observation, action }];
  let next = 0;
  return Object.entries(agents).map(([name, group]) => ({
    ...group,
    name,
    first: (next += group.count) - group.count,
  }));
}

/** Agents that learn together, and how their observations reach their networks. Their actions are in [−1, 1]. */
export class Group implements Members {
  readonly name?: string;
  readonly count: number;
  readonly first: number;
  readonly observation: Spec;
  /** One agent's action, in the form in which it is learned. */
  readonly action: Spec;
  readonly actionView: ActionView;
  readonly parts: PartRegistry;
  readonly rng: Rng;
  /** The number of discrete actions, or the length of a flat continuous one. 0 for a composite action. */
  readonly actionSize: number;
  /** Whether its losses and policies take an action as one flat row of floats. */
  readonly isContinuous: boolean;
  /** The length of the one-hot number that tells agents with the same weights apart. */
  readonly idSize: number;
  readonly preprocessor: Preprocessor;
  readonly memory?: Memory;

  constructor(
    members: Members,
    readonly options: ModelOptions,
    run: { readonly parts: PartRegistry; readonly rng: Rng; readonly actions: readonly LearnedAction[] },
  ) {
    ({ name: this.name, count: this.count, first: this.first } = members);
    this.observation = members.observation;
    this.actionView = new ActionView(members.action, learnedKind(members.action, run.actions)!);
    ({ spec: this.action, size: this.actionSize, isFlat: this.isContinuous } = this.actionView);
    this.parts = run.parts.within(this.name);
    this.rng = this.name === undefined ? run.rng : run.rng.split('group', this.first);
    this.idSize = this.count > 1 && options.sharedWeights !== false ? this.count : 0;
    this.preprocessor = new Preprocessor(this.parts, this.observation, options, this.name);
    const memory = memorySettings(options);
    if (!memory) return;
    const copies = this.copies('memory', 0, (rng, i) => recurrentMemory(memory, this.extractor('memory', i), rng));
    this.memory = this.parts.keep('memory', copies.length > 1 ? memoryPerAgent(copies) : copies[0]);
  }

  /** This group's share of an observation or an action of the environment. */
  pick<T>(joint: T): T {
    return this.name === undefined ? joint : (joint as Record<string, T>)[this.name];
  }

  /** The environment's observation as this group's networks take it, or its memory if it has one. */
  encode(observation: Tensors): EncodedObservation {
    const raw = this.pick(observation);
    const { actionMask, ...seen } = this.preprocessor.apply(raw);
    const encoded = {
      ...seen,
      ...(actionMask && { actionMask: this.actionView.mask(actionMask, seen.features.shape.slice(0, -1)) }),
      ...(this.options.network?.readsRaw && { raw }),
    };
    if (this.idSize === 0) return encoded;
    const { features } = encoded;
    const ids = tf.broadcastTo(tf.eye(this.idSize), features.shape.with(-1, this.idSize));
    return { ...encoded, features: tf.concat([features, ids], -1) };
  }

  /** What this group's agents saw in some observations of the environment, while they were present. */
  seenIn(observation: unknown): unknown {
    const own = this.pick(observation) as Fields;
    const present = presence(this, observation);
    return present ? presentRows(own, present) : own;
  }

  /** The feature extractor of one reader and set of weights. By default it takes an agent's own observation. */
  extractor(reader: string, copy = 0, input?: PreprocessedSpec): FeatureExtractor {
    const name = `${reader}Vision${copy}`;
    const spec = input ?? { arrays: this.preprocessor.arrays, size: this.preprocessor.size + this.idSize };
    const make = (): FeatureExtractor => featureExtractor(spec, this.rng.split(name));
    return spec.arrays.length > 0 ? this.parts.once(name, make) : make();
  }

  /** Makes something for each set of weights: one that the agents share, or one for each. */
  copies<T>(role: string, number: number, make: (rng: Rng, copy: number) => T): T[] {
    const rng = this.rng.split(role, number);
    if (this.count === 1 || this.options.sharedWeights !== false) return [make(rng, 0)];
    return Array.from({ length: this.count }, (_, i) => make(rng.split('agent', i), i));
  }
}
