import { expect, test } from '@jest/globals';
import { batchEnv, builtInEnv } from '@rl/envs';
import { Rng } from '@rl/tensor';
import { randomPolicy } from './random-policy.js';
import { rollout } from './rollout.js';

test("a batch's positions are those at which the environments stood before each step", async () => {
  using envs = batchEnv(builtInEnv('CartPole-v1'), { size: 5, firstStream: 3, rng: new Rng(0) });
  const random = randomPolicy(envs.definition.action);
  const steps = 40;
  for (let batch = 0; batch < 3; batch++) {
    const seen = [];
    const act = (input, output) => {
      seen.push(Object.fromEntries(Object.entries(envs.position).map(([key, { data }]) => [key, [...data]])));
      random.act(input, output);
    };
    const { fields } = await rollout(envs, { steps, rng: new Rng(batch), policy: { output: random.output, act } });
    expect(fields.next.done.data).toContain(1);
    for (const key of Object.keys(envs.position)) {
      expect([...fields[key].data]).toEqual([0, 1, 2, 3, 4].flatMap((row) => seen.map((step) => step[key][row])));
    }
  }
});
