import type { ActionOf, DefineEnvOptions } from '@rl/envs';
import type { Spec } from '@rl/tensor';

type Rules = DefineEnvOptions<Spec, Spec, object>;

interface State {
  game: object;
  lastAction: ActionOf<Spec>;
}

/** Rules in which, with some probability, the last action is taken again. An episode starts from action 0, to stay. */
export function withStickyActions(rules: Rules, probability: number): DefineEnvOptions<Spec, Spec, State> {
  const { id, observation, action, maxSteps, drawing } = rules;
  return {
    id,
    observation,
    action,
    maxSteps,
    reset: (rng) => ({ game: rules.reset(rng), lastAction: 0 }),
    observe: ({ game }, out) => rules.observe(game, out),
    step(state, chosen, rng) {
      if (rng.uniform() >= probability) state.lastAction = chosen;
      return rules.step(state.game, state.lastAction, rng);
    },
    drawing: drawing && { ...drawing, draw: ({ game }, context) => drawing.draw(game, context) },
  };
}
