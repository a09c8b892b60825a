import type { CompiledRuntimeName, Program } from '@rl/compiler';
import type { Awaitable, ModuleExport } from '@rl/envs';
import { fieldsIn, isPromise, loadExport, rngFrom, SerialBatch, unpackEnv } from '@rl/envs/internal';
import type { BlockLayout, PackedEnv, Service, Share } from '@rl/envs/internal';
import { specFromState, TensorDict, UsageError, zeros } from '@rl/tensor';
import type { CompositeSpec, State, TypedArray } from '@rl/tensor';
import { Actor } from '../actor.js';
import type { Episode } from '../episode-log.js';
import { SerialCollector } from '../local-collector.js';
import { programPolicy } from '../program-policy.js';
import { randomPolicy } from '../random-policy.js';
import { PolicyPool, type PolicyCopy, type PoolSettings } from '../self-play/policy-pool.js';
import { againstPool } from '../self-play/pooled-game.js';

/* A worker's side of a collector. The messages below are all that passes between the two sides. */

export const SERVICE: ModuleExport = { module: import.meta.url, export: 'openCollector' };

/** What a worker starts from. */
export interface Setup {
  readonly env: PackedEnv;
  /** For a game in self-play: its pool as it is at the start. Later copies come by `addCopies`. */
  readonly pastPolicies: { readonly settings: PoolSettings; readonly copies: readonly PolicyCopy[] } | undefined;
  readonly share: Share;
  readonly rng: State;
  readonly program: Program | undefined;
  readonly runtime: CompiledRuntimeName | 'auto';
  readonly spec: State;
  readonly stepsPerEnv: number;
  readonly randomSteps: number;
  readonly stride: number;
  /** Room for one batch each. A slot is the worker's from an order until its receipt, and otherwise the parent's. */
  readonly slots: readonly ArrayBufferLike[];
  readonly layout: BlockLayout;
}

/** All of a policy's weights, in the order of its program. */
export interface Snapshot {
  readonly version: number;
  readonly weights: readonly TypedArray[];
}

/** Asks for one batch. A list is quicker to send than a record. */
export type Order = readonly [slot: number, steps: number, snapshot?: Snapshot, difficulty?: number];

/** Says that the batch is in its slot. Memory that is not shared comes with it. */
export type Receipt = readonly [episodes: Episode[], memory?: ArrayBuffer];

/** What a worker writes its batches to, such as a replay buffer. */
export interface Sink {
  /** It must copy what it keeps. */
  extend(batch: TensorDict): unknown;
}

/** Runs a collector for a worker's share of the environments. */
export async function openCollector({ setup, pulse }: { setup: Setup; pulse: () => void }): Promise<Service> {
  const { share, program, runtime, stepsPerEnv, randomSteps, stride, slots, layout, pastPolicies } = setup;
  const unpacked = await unpackEnv(setup.env);
  const pool = pastPolicies && new PolicyPool(pastPolicies.settings, unpacked.action);
  if (pastPolicies) pool?.put(pastPolicies.copies);
  const env = pool ? againstPool(unpacked, pool) : unpacked;
  const rng = rngFrom(setup.rng);
  const loaded = program && programPolicy(program, { action: env.action, runtime });
  const policy = loaded ?? randomPolicy(env.action);
  const policyVersion = zeros([share.size, 1], 'float64');
  const envs = new SerialBatch(env, { size: share.size, firstStream: share.first, rng, mayWait: true });
  const source = new SerialCollector(envs, new Actor(envs, policy.output, rng), policy, {
    ...{ stepsPerEnv, randomSteps, stride, pulse, totalSteps: Infinity },
    spec: specFromState(setup.spec) as CompositeSpec,
    more: { policyVersion },
  });
  const batches = slots.map((memory) => new TensorDict(fieldsIn(memory, layout), [share.size, stepsPerEnv]));
  let sink: Sink | undefined;

  function adopt({ version, weights }: Snapshot): void {
    const named = program?.weights.map(({ name, value }, i) => [name, { ...value, data: weights[i] }]);
    loaded?.setWeights(Object.fromEntries(named!));
    policyVersion.data.fill(version);
  }

  function receiptFor(slot: number): Receipt {
    sink?.extend(batches[slot]);
    const memory = slots[slot];
    return memory instanceof ArrayBuffer ? [source.takeEpisodes(), memory] : [source.takeEpisodes()];
  }

  const service = {
    ready: () => source.ready,
    collect([slot, steps, snapshot, difficulty]: Order): Awaitable<Receipt> {
      if (snapshot) adopt(snapshot);
      if (difficulty !== undefined) source.setDifficulty(difficulty);
      source.stepper.steps = steps;
      const batch = source.nextBatch(batches[slot]);
      return isPromise(batch) ? batch.then(() => receiptFor(slot)) : receiptFor(slot);
    },
    addCopies: (copies: readonly PolicyCopy[]) => pool?.put(copies),
    async writeTo(target: ModuleExport): Promise<void> {
      const found = (await loadExport(target)) as Sink | undefined;
      if (typeof found?.extend !== 'function') {
        throw new UsageError(`writeTo: the export "${target.export}" of ${target.module} gave nothing with extend().`);
      }
      sink = found;
    },
    saveState: () => source.saveState(),
    restoreState: (state: State) => source.restoreState(state),
    close: () => source.close(),
  };
  return service;
}
