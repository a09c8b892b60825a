import { categorical, defineEnv, unbounded, type EnvDefinition } from '@rl/envs';

const specs = { observation: unbounded(), action: categorical(2) };

/**
 * Instance i counts up from 1 in one array that it reuses, earns 1 a step, and terminates after `lengths[i]` steps.
 * `open` is the number of instances that have not been closed.
 */
export function counters(...lengths: number[]) {
  let made = 0;
  const definition: EnvDefinition<typeof specs.observation, typeof specs.action> & { open: number } = {
    ...specs,
    open: 0,
    create(rng) {
      const length = lengths[made++ % lengths.length];
      const env = defineEnv({
        ...specs,
        reset: () => ({ n: 1 }),
        observe: (state, out) => out.fill(state.n),
        step: (state) => ({ reward: 1, terminated: state.n++ === length }),
      }).create(rng);
      definition.open++;
      return Object.assign(env, { close: () => definition.open-- });
    },
  };
  return definition;
}
