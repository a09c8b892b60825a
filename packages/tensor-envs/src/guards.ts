import * as tf from '@tensorflow/tfjs-core';
import { guard, GuardError, type Tensors } from '@rl/runtime';
import { KEYS, UsageError, type Path, type Spec } from '@rl/tensor';
import { entryAt, formatPath, leafSpecs } from '@rl/tensor/internal';

const GUARD_CODES = { rules: 'tensor-env', action: 'tensor-env-action' };

/** It has the name and the `key` of an ordinary batch's error, which tell a run whether its weights are at fault. */
class TensorEnvError extends UsageError {
  override name = 'EnvError';
  readonly key: Path;

  constructor(cause: GuardError) {
    super(cause.message, { cause });
    this.key = cause.code === GUARD_CODES.action ? [KEYS.action] : [];
  }
}

/** The user's error that a failed guard of a `tensorBatch` stands for. Any other error has none. */
export function envErrorFrom(error: unknown): UsageError | undefined {
  const isOwn = error instanceof GuardError && Object.values(GUARD_CODES).some((code) => code === error.code);
  return isOwn ? new TensorEnvError(error) : undefined;
}

const RULES_ADVICE = 'Look for a division by 0, the log or root of a negative number, or a value that grows for ever';

/** What a batch of ordinary environments checks of each value, as guards. */
export class ValueGuards {
  constructor(private readonly id: string | undefined) {}

  observation(spec: Spec, observation: Tensors): void {
    for (const [path, leaf] of leafSpecs(spec)) {
      const x = entryAt(observation, path) as tf.Tensor;
      const key = [KEYS.observation, ...path];
      this.finite(x, key, RULES_ADVICE);
      if (leaf.dtype !== 'uint8') continue;
      const [low, high] = [0, 255].map((limit) => tf.scalar(limit, 'int32'));
      const fits = tf.logicalAnd(tf.greaterEqual(x, low), tf.lessEqual(x, high));
      this.all(fits, key, 'holds a value that uint8 cannot hold. Keep it from 0 to 255');
    }
  }

  action(spec: Spec, action: Tensors): void {
    for (const [path] of leafSpecs(spec))
      this.finite(entryAt(action, path) as tf.Tensor, [KEYS.action, ...path], 'The fault is in the policy');
  }

  reward(reward: tf.Tensor): void {
    this.finite(reward, ['reward'], RULES_ADVICE);
  }

  private finite(x: tf.Tensor, key: Path, advice: string): void {
    if (x.dtype === 'float32') this.all(tf.isFinite(x), key, `is NaN or infinite. ${advice}`);
  }

  private all(holds: tf.Tensor, key: Path, problem: string): void {
    const which = this.id === undefined ? 'An environment' : `An environment of ${this.id}`;
    const code = key[0] === KEYS.action ? GUARD_CODES.action : GUARD_CODES.rules;
    guard(tf.all(holds), `${which} failed: ${formatPath(key)} ${problem}.`, code);
  }
}
