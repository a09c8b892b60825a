import type { Spec, TypedArray } from '@rl/tensor';
import { setEntry } from '@rl/tensor/internal';

/**
 * Turns the actions of a group, as its environment receives them, into a list of each agent's own. The list is lent
 * for as long as its source is, and is made anew only for a new source.
 *
 * @param spec - The action of one agent.
 */
export function actionSplitter(spec: Spec, count: number): (actions: unknown) => readonly unknown[] {
  let source: unknown;
  let list: unknown[] = [];
  const renew = (actions: unknown, make: (agent: number) => unknown): void => {
    source = actions;
    list = Array.from({ length: count }, (_, agent) => make(agent));
  };
  if (spec.kind === 'composite') {
    const names = Object.keys(spec.entries);
    const splitters = names.map((name) => actionSplitter(spec.entries[name], count));
    const empty = (): object => ({});
    return (actions) => {
      if (actions !== source) renew(actions, empty);
      for (let i = 0; i < names.length; i++) {
        const entries = splitters[i]((actions as Record<string, unknown>)[names[i]]);
        for (let agent = 0; agent < count; agent++)
          setEntry(list[agent] as Record<string, unknown>, names[i], entries[agent]);
      }
      return list;
    };
  }
  const isNumber = spec.kind === 'categorical' && spec.shape.length === 0;
  const viewOf = (agent: number): unknown =>
    isNumber ? 0 : (source as TypedArray).subarray(agent * spec.size, (agent + 1) * spec.size);
  return (actions) => {
    if (actions !== source) renew(actions, viewOf);
    if (isNumber) for (let agent = 0; agent < count; agent++) list[agent] = (actions as Int32Array)[agent];
    return list;
  };
}
