import { batchEnv, builtInEnv, type BatchedEnv } from '@rl/envs';
import { Rng, TensorDict, type Infer, type NdArray, type Spec, type State } from '@rl/tensor';
import type { Case, Outputs } from './case.js';

interface EnvOptions {
  readonly id: string;
  readonly maxEpisodeSteps: number | null;
}

/** A built-in environment saves its physical state as named numbers, in the order that the cases use. */
function setPhysicalState(envs: BatchedEnv, values: NdArray): void {
  const saved = envs.saveState();
  const env = (saved.envs as State)[0] as State;
  const state = Object.fromEntries(Object.keys(env.state as State).map((name, i) => [name, values.data[i]]));
  envs.restoreState({ ...saved, envs: { 0: { ...env, state } } });
}

/** Runs a case of the kind `env`. */
export function runEnv(testCase: Case): Outputs {
  const { options, inputs } = testCase as Case<EnvOptions>;
  const definition = builtInEnv(options.id, { maxSteps: options.maxEpisodeSteps ?? undefined });
  const envs = batchEnv(definition, { size: 1, rng: new Rng(0) });
  setPhysicalState(envs, inputs.state);
  const actions = new TensorDict({ action: inputs.action as Infer<Spec> }, inputs.action.shape.slice(0, 1));
  const steps = Array.from({ length: actions.size }, (_, step) => {
    return new TensorDict(envs.step(actions.index([step]).fields.action), [1]).clone();
  });
  envs.close();

  const { observation, reward, terminated, truncated } = TensorDict.concatenate(steps).flatten();
  const flat = (array: NdArray): NdArray => ({ ...array, shape: actions.batchShape });
  return { observation, reward: flat(reward), terminated: flat(terminated), truncated: flat(truncated) };
}
