import { describe, expect, test } from '@jest/globals';
import { assertAllClose } from '@rl/tensor';
import { builtInEnv, fleeChasers, Rng } from '../index.js';

const at = (x, y) => ({ x, y, vx: 0, vy: 0 });
const rowsOf = ({ shape: [count, size], data }) =>
  Array.from({ length: count }, (_, i) => [...data.subarray(i * size, (i + 1) * size)]);

function stepFrom(id, state, action) {
  const env = builtInEnv(id).create(new Rng(0));
  env.restoreState({ ...env.saveState(), state });
  return env.step(action);
}

/** The mean over 200 episodes of the sum of `score`. */
function play(id, act, score) {
  const definition = builtInEnv(id);
  const env = definition.create(new Rng(0));
  let total = 0;
  for (let episode = 0; episode < 200; episode++) {
    for (let step = 0, observation = env.reset(); step < definition.maxSteps; step++) {
      const result = env.step(act(observation));
      total += score(result);
      observation = result.observation;
    }
  }
  return total / 200;
}

describe('Tag-v0', () => {
  const action = { chasers: Float32Array.of(1, 0, -3, -4), evaders: Float32Array.of(0, 1) };

  test('bodies gain half of their steering, which is no longer than 1, and stop at walls', () => {
    const state = { chasers: [at(0, 0), at(-0.99, 0)], evader: at(0.05, 0.445) };
    const { observation, agentReward } = stepFrom('Tag-v0', state, action);
    assertAllClose(rowsOf(observation.chasers)[1], [-1, -0.04, 0, -0.4, 1.05, 0.04, 1.05, 0.54, 0, 0.5], {
      atol: 1e-6,
    });
    assertAllClose(rowsOf(observation.evaders)[0], [0.05, 0.5, 0, 0.5, 0, -0.5, -1.05, -0.54], { atol: 1e-6 });
    assertAllClose([...agentReward.chasers, ...agentReward.evaders], [-0.05, -0.1 * Math.hypot(1.05, 0.54), 0], {
      atol: 1e-6,
    });
  });

  test('a catch pays both chasers, and moves the evader', () => {
    const state = { chasers: [at(0, 0), at(0.08, -0.86)], evader: at(0.05, 0.045) };
    const { observation, agentReward, terminated } = stepFrom('Tag-v0', state, action);
    assertAllClose([...agentReward.chasers, ...agentReward.evaders], [0.99, 0.9, -1], { atol: 1e-6 });
    expect([terminated, ...rowsOf(observation.evaders)[0].slice(2, 4)]).toEqual([false, 0, 0]);
  });

  test('the script escapes far more often than chance, and from pursuers far less often than from chance', () => {
    const rng = new Rng(1);
    const wander = () => [rng.uniform(-1, 1), rng.uniform(-1, 1)];
    const pursue = (view) => [100 * view[6], 100 * view[7]];
    const catches = (chaser, evader) =>
      play(
        'Tag-v0',
        ({ chasers, evaders }) => ({
          chasers: Float32Array.from(rowsOf(chasers).flatMap(chaser)),
          evaders: Float32Array.from(evader(evaders.data)),
        }),
        ({ agentReward }) => -agentReward.evaders[0],
      );
    const hunted = catches(pursue, fleeChasers);
    expect(hunted).toBeGreaterThan(10 * catches(wander, fleeChasers));
    expect(hunted).toBeLessThan(catches(pursue, wander) / 3);
    expect(() => fleeChasers([0, 0])).toThrow('give the 8 numbers');
  });
});

describe('Spread-v0', () => {
  test('all pay the mean distance to the landmarks, and for each pair that touches', () => {
    const landmarks = [
      { x: 0.075, y: 0.3 },
      { x: 0.5, y: 0.025 },
      { x: 0.5, y: 0.925 },
    ];
    const state = { bodies: [at(0, 0), at(0.075, -0.1), at(0.5, 0.5)], landmarks };
    const { observation, agentReward } = stepFrom('Spread-v0', state, { agents: Int32Array.of(2, 0, 3) });
    assertAllClose([...agentReward.agents], new Array(3).fill(-(0.3 + 0.4 + 0.5) / 3 - 0.25), { atol: 1e-6 });
    const first = [0.075, 0, 0.5, 0, 0, 0.3, 0.425, 0.025, 0.425, 0.925, 0, -0.1, 0.425, 0.425];
    assertAllClose(rowsOf(observation.agents)[0], first, { atol: 1e-6 });
    assertAllClose([...observation.state.slice(8, 14)], [0.5, 0.425, 0, -0.5, 0.075, 0.3], { atol: 1e-6 });
  });

  test('a script that shares out the landmarks closes most of the gap between chance and zero', () => {
    const orders = ['012', '021', '102', '120', '201', '210'];
    function script({ agents }) {
      const views = rowsOf(agents);
      const ways = (order) => views.map((view, i) => view.slice(4 + 2 * order[i], 6 + 2 * order[i]));
      const length = (order) => ways(order).reduce((sum, way) => sum + Math.hypot(...way), 0);
      const best = orders.reduce((a, b) => (length(b) < length(a) ? b : a));
      return Int32Array.from(ways(best), ([dx, dy], i) => {
        const [x, y] = [dx - 0.15 * views[i][2], dy - 0.15 * views[i][3]];
        if (Math.max(Math.abs(x), Math.abs(y)) < 0.075) return 0;
        return Math.abs(x) > Math.abs(y) ? 1 + (x > 0) : 3 + (y > 0);
      });
    }
    const rng = new Rng(1);
    const returnOf = (choose) =>
      play(
        'Spread-v0',
        (seen) => ({ agents: choose(seen) }),
        ({ reward }) => reward,
      );
    const chance = returnOf(() => Int32Array.from([0, 0, 0], () => rng.integer(5)));
    expect(1 - returnOf(script) / chance).toBeGreaterThan(0.6);
  });
});
