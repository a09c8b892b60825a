import { atariPreprocessing, transformEnv, type AtariOptions, type Env, type EnvDefinition } from '@rl/envs';
import { UsageError, type Spec } from '@rl/tensor';
import { checkOptions, isRecord } from '@rl/tensor/internal';
import type { PythonOptions } from './bridge.js';
import { gymnasiumEnv } from './gymnasium-env.js';
import type { GymnasiumEnvOptions } from './python-env.js';

/** Options of {@link atariEnv}. */
export interface AtariEnvOptions extends AtariOptions, PythonOptions, Pick<GymnasiumEnvOptions, 'kwargs'> {}

/**
 * An Atari game with `atariPreprocessing`. The emulator's own frame skip is off, so that frames are not skipped twice.
 *
 * @example
 * export default atariEnv('ALE/Pong-v5');
 */
export function atariEnv(id: string, options: AtariEnvOptions = {}): EnvDefinition<Spec, Spec, Env> {
  checkOptions('atariEnv', options, ['noops', 'skip', 'size', 'stack', 'kwargs', 'python', 'pythonTimeout']);
  const { kwargs = {}, python, pythonTimeout, ...preprocessing } = options;
  if (!isRecord(kwargs) || 'frameskip' in kwargs) {
    throw new UsageError('atariEnv: kwargs must be a record without frameskip. Give that as the option skip.');
  }
  const transforms = atariPreprocessing(preprocessing);
  const game = gymnasiumEnv(id, { python, pythonTimeout, kwargs: { obs_type: 'grayscale', ...kwargs, frameskip: 1 } });
  return transformEnv(game, transforms);
}
