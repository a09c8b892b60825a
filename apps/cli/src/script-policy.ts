import type { Policy } from '@rl/collectors';
import type { AsyncEnv, EnvDefinition } from '@rl/envs';
import { copyOfDefinition, isPromise, observationWriter, quietly, throwSite } from '@rl/envs/internal';
import { composite, KEYS, UsageError, type NdArray, type Rng, type Spec } from '@rl/tensor';
import { entryAt, leafSpecs, messageOf } from '@rl/tensor/internal';
import { isModuleFile } from './load-env.js';
import { importUserModule } from './user-module.js';

/** What a script's module exports. `player` is its seat in a game of `defineGame`. */
type Script = (state: unknown, more: { observation: unknown; player?: number; rng: Rng }) => unknown;

async function importScript(path: string): Promise<Script> {
  if (!isModuleFile(path)) throw new UsageError(`There is no script at ${path}.`);
  const exported = await importUserModule(path, 'environment');
  const script = [exported, exported?.default].find((value: unknown) => typeof value === 'function');
  if (script) return script as Script;
  throw new UsageError(`${path} exports no script. Write: export default (state) => action`);
}

/** A copy of a batch's only row: a number for a single one, a flat typed array for any other leaf, or a record. */
function plainValue(spec: Spec, row: unknown): unknown {
  if (spec.kind !== 'composite')
    return spec.shape.length === 0 ? (row as NdArray).data[0] : (row as NdArray).data.slice();
  return Object.fromEntries(
    Object.entries(spec.entries).map(([key, entry]) => [key, plainValue(entry, entryAt(row, [key]))]),
  );
}

/** A policy that asks a user's script, and the environment whose one instance that script looks into. */
export async function scriptPolicy(
  path: string,
  given: EnvDefinition,
  rng: Rng,
): Promise<{ env: EnvDefinition; policy: Policy }> {
  const script = await importScript(path);
  let instance: AsyncEnv | undefined;
  const env = { ...copyOfDefinition(given), create: (own: Rng) => (instance = given.create(own)) };
  const bounded = leafSpecs(env.action).filter(([, leaf]) => leaf.kind === 'bounded');

  const act: Policy['act'] = (input, output) => {
    const { state, player } = instance?.peek?.() ?? {};
    try {
      const action = script(state, { observation: plainValue(env.observation, input.observation), player, rng });
      if (isPromise(action)) {
        void quietly(action);
        throw new UsageError('It must return an action, and not a promise.');
      }
      observationWriter(env.action, output.action, [KEYS.action]).write(action, 0);
      for (const [key, leaf] of bounded) {
        const array = entryAt(output.action, key) as NdArray;
        array.data.set(leaf.project(array).data);
      }
      env.action.check(output.action, [KEYS.action]);
    } catch (cause) {
      const site = throwSite(cause);
      const hint = state ? '' : ' This environment shows no state, so write: (_, { observation }) => action';
      const problem = messageOf(cause).replace(/\.?$/, '.');
      throw new UsageError(`The script ${path} failed${site ? ` at ${site}` : ''}: ${problem}${hint}`, { cause });
    }
  };
  return { env, policy: { output: composite({ action: env.action }), act } };
}
