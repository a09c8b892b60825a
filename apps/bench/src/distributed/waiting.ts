import { setTimeout as sleep } from 'node:timers/promises';
import { builtInEnv, type EnvDefinition } from '@rl/envs';

const STEP_MS = 5;
const cartPole = builtInEnv('CartPole-v1');

/** CartPole, as if it ran in another program that takes 5 ms over a step. */
const waiting: EnvDefinition = {
  observation: cartPole.observation,
  action: cartPole.action,
  maxSteps: cartPole.maxSteps,
  create(rng) {
    const env = cartPole.create(rng);
    return {
      reset: () => env.reset(),
      step: (action) => sleep(STEP_MS).then(() => env.step(action as number)),
      saveState: () => env.saveState(),
      restoreState: (state) => env.restoreState(state),
      close: () => env.close(),
    };
  },
};

export default waiting;
