import type { Goal } from '@rl/envs';
import type { TypedArray } from '@rl/tensor';
import { Packed, type Leaf } from '../layout.js';
import type { Remote } from './host.js';

type Outcome = { readonly reward: number; readonly terminated: boolean };

/**
 * The goal of a Gymnasium environment with `compute_reward`. It asks an instance of its own, which it makes when that
 * is first needed.
 *
 * @param leaves - Those of the achieved and the desired goal, in that order.
 */
export function pythonGoal(leaves: readonly Leaf[], make: () => Remote<unknown>): Goal {
  const [achieved, desired] = leaves.map(({ path }) => path[0]);
  const pair = new Packed(leaves);
  let remote: Remote<unknown> | undefined;
  /** One reply answers both functions, which are called in turn. */
  let latest: { readonly asked: Buffer; readonly outcome: Outcome } | undefined;
  const judge = (reached: TypedArray, wanted: TypedArray): Outcome => {
    const bytes = pair.write({ [achieved]: reached, [desired]: wanted });
    if (latest?.asked.equals(bytes)) return latest.outcome;
    remote ??= make();
    latest = { asked: Buffer.from(bytes), outcome: remote.call<Outcome>('judge', {}, bytes).value };
    return latest.outcome;
  };
  return {
    achieved,
    desired,
    reward: (reached, wanted) => judge(reached, wanted).reward,
    terminated: (reached, wanted) => judge(reached, wanted).terminated,
    close() {
      remote?.close();
      remote = latest = undefined;
    },
  };
}
