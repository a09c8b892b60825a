import type { Collected } from '@rl/collectors';
import { RewardScaler } from '@rl/envs';
import { zeros, type NdArray, type Shape, type State, type Stateful, type TensorDict } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import type { Group } from '../group.js';

/** A scaler carries returns from one batch to the next, so each worker or actor that runs free needs its own. */
class Scalers implements Stateful {
  private byStream = new Map<string, RewardScaler>();

  constructor(private readonly make: () => RewardScaler) {}

  /** That of the environments from this one on. */
  of(firstStream: number): RewardScaler {
    const key = String(firstStream);
    if (!this.byStream.has(key)) this.byStream.set(key, this.make());
    return this.byStream.get(key)!;
  }

  saveState(): State {
    return Object.fromEntries([...this.byStream].map(([key, scaler]) => [key, scaler.saveState()]));
  }

  restoreState(state: State): void {
    const saved = new StateReader('the reward scalers', state);
    const restored = new Map(Object.keys(state).map((key) => [key, this.make()]));
    restored.forEach((scaler, key) => scaler.restoreState(saved.record(key)));
    this.byStream = restored;
  }
}

/** Reads an array as `[envs, a, b]`, and gives it as `[envs, b, a]` in this shape. An axis of length 1 is repeated. */
function swapped<A extends NdArray>({ data, dtype }: A, [envs, a, b]: Shape, shape: Shape): A {
  const result = zeros(shape, dtype);
  const isRepeated = data.length < result.data.length;
  for (let env = 0, at = 0; env < envs; env++) {
    for (let j = 0; j < b; j++) {
      for (let i = 0; i < a; i++) result.data[at++] = data[isRepeated ? env * a + i : (env * a + i) * b + j];
    }
  }
  return result as A;
}

/** A function that gives a batch's `next` with a group's rewards scaled. Each agent's return counts as one sample. */
export function rewardScaling(
  group: Group,
  { envs, gamma }: { readonly envs: number; readonly gamma: number },
): (batch: TensorDict<Collected>) => Collected['next'] {
  const { name, count } = group;
  const scalers = group.own('rewardScalers', new Scalers(() => new RewardScaler({ envs: envs * count, gamma })));
  return (batch) => {
    const { next, streamId } = batch.fields;
    const scaler = scalers.of(streamId.data[0]);
    if (name === undefined) return { ...next, reward: scaler.scale(batch) };
    const [own, time] = [next.agentReward![name], batch.batchShape[1]];
    const byAgent = <A extends NdArray>(array: A): A => swapped(array, [envs, time, count], [envs * count, time, 1]);
    const scaled = scaler.scale({ fields: { next: { reward: byAgent(own), done: byAgent(next.done) } } });
    return { ...next, agentReward: { [name]: swapped(scaled, [envs, count, time], own.shape) } };
  };
}
