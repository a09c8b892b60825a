import { describe, expect, test } from '@jest/globals';
import { assertEqual, ndarray, TensorDict } from '@rl/tensor';
import { asyncBatchEnv, batchEnv, binary, bounded, categorical, checkEnv, composite } from '../index.js';
import { defineAgentsEnv, multiCategorical, rescaleActions, Rng, stacked, stepMdp, unbounded } from '../index.js';

const number = unbounded({ shape: [1] });
const rules = {
  agents: {
    pickers: { count: 3, observation: number, action: categorical(4) },
    pushers: {
      count: 2,
      observation: composite({ turn: categorical(9) }),
      action: composite({ force: bounded({ shape: [2], low: 0, high: 10 }), gear: multiCategorical([2, 3]) }),
    },
  },
  state: number,
  maxSteps: 4,
  reset: () => ({ turn: 0 }),
  observe: {
    pickers: ({ turn }, agent) => [10 * turn + agent],
    pushers: ({ turn }, agent) => ({ turn: turn + agent }),
    state: ({ turn }, out) => out.fill(-turn),
  },
  step(state, { pickers, pushers }) {
    state.turn++;
    return { reward: { pickers, pushers: pushers.map(({ force, gear }) => force[1] * gear[1]) }, terminated: false };
  },
};
const make = (changes = {}) => defineAgentsEnv({ ...rules, ...changes });
const ints = (values) => ndarray(values, { dtype: 'int32' });
const action = {
  pickers: ints([[1, 2, 3]]),
  pushers: {
    force: ndarray([
      [
        [0, 1],
        [0, 0.5],
      ],
    ]),
    gear: ints([
      [
        [0, 2],
        [1, 1],
      ],
    ]),
  },
};
const stepOnce = (env) => batchEnv(env, { size: 1, rng: new Rng(0) }).step(action);
const paying = (reward) => make({ step: () => ({ reward, terminated: false }) });

test('stacks what each agent sees and earns, and gives each its own action', () => {
  const { observation, reward, agentReward } = stepOnce(make());
  assertEqual(observation.pickers, ndarray([[[10], [11], [12]]]));
  assertEqual(observation.pushers.turn, ints([[1, 2]]));
  assertEqual(observation.state, ndarray([[-1]]));
  assertEqual(agentReward.pickers, ndarray([[[1], [2], [3]]]));
  assertEqual(agentReward.pushers, ndarray([[[2], [0.5]]]));
  assertEqual(reward, ndarray([[8.5 / 5]]));
});

test('one number is the reward of every agent, or of every agent of a group', () => {
  const rewards = (reward) => Object.values(stepOnce(paying(reward)).agentReward).flatMap(({ data }) => [...data]);
  expect(rewards(2)).toEqual([2, 2, 2, 2, 2]);
  expect(rewards({ pickers: -1, pushers: Float64Array.of(3, 4) })).toEqual([-1, -1, -1, 3, 4]);
});

test('may wait for its steps', async () => {
  const env = make({ step: async (...given) => rules.step(...given) });
  await using envs = await asyncBatchEnv(env, { size: 1, rng: new Rng(0) });
  expect(await envs.step(action)).toEqual(stepOnce(make()));
});

test("rescaling changes each agent's action and the groups' specs", () => {
  const env = rescaleActions(make());
  expect(String(env.agents.pushers.action.entries.force)).toBe('bounded float32 [2] from -1 to 1');
  expect([...stepOnce(env).agentReward.pushers.data]).toEqual([20, 7.5]);
});

test("stepMdp treats the agents' rewards as rewards", () => {
  const transition = new TensorDict({ action, next: stepOnce(make()) }, [1]);
  expect(stepMdp(transition).has('agentReward')).toBe(false);
  expect(stepMdp(transition, { excludeReward: false }).has('agentReward')).toBe(true);
});

describe('checkEnv', () => {
  test('passes a sound environment, also one whose rewards cancel', async () => {
    const step = (state) => ({ reward: { pickers: 2 * ++state.turn, pushers: -3 * state.turn }, terminated: false });
    expect(await checkEnv(make({ step }), { steps: 50 })).toMatchObject({ errors: [], warnings: [] });
  });

  test("finds an agent's action that is kept", async () => {
    const step = (state, { pushers }) => {
      const reward = state.kept?.[0] ?? 0;
      state.kept = pushers[1].force;
      return { reward, terminated: false };
    };
    expect((await checkEnv(make({ step }), { steps: 50 })).errors).toEqual([
      expect.stringContaining('keeps an action'),
    ]);
  });

  test('finds the agent that has no legal action', async () => {
    const observation = composite({ actionMask: binary({ shape: [2] }) });
    const env = defineAgentsEnv({
      agents: { team: { count: 2, observation, action: categorical(2) } },
      reset: () => ({}),
      observe: { team: (_, agent) => ({ actionMask: [0, 1 - agent] }) },
      step: () => ({ reward: 0, terminated: true }),
    });
    expect((await checkEnv(env)).errors).toEqual([
      expect.stringContaining('team.actionMask of agent 1 allows no action'),
    ]);
  });
});

test.each([
  [{ agents: {} }, 'agents must name at least one group'],
  [{ agents: { state: rules.agents.pickers } }, '"state" is a standard key'],
  [{ agents: { a: { ...rules.agents.pickers, count: 0 } } }, 'agents.a.count must be a whole number'],
  [{ agents: { a: { ...rules.agents.pickers, action: [categorical(2), categorical(3)] } } }, 'groups of their own'],
  [{ agents: { a: [rules.agents.pickers, rules.agents.pushers] } }, 'groups of their own'],
  [{ state: {} }, 'state must be the spec of the global state'],
  [{ state: undefined }, 'observe: Unknown option "state"'],
  [{ observe: () => 0 }, 'a function for each of pickers, pushers, state'],
  [{ observation: number }, 'Unknown option "observation"'],
  [{ step: undefined }, 'defineAgentsEnv: step must be a function'],
])('refuses the options %#', (changes, message) => {
  expect(() => make(changes)).toThrow(message);
});

test.each([
  [paying([1, 2, 3, 4, 5]), 'reward is a list of 5; it must be a number or a record with the keys pickers, pushers'],
  [paying({ pickers: [1, 2], pushers: 0 }), 'reward.pickers is a list of 2; it must be a number, or a list of 3'],
  [paying({ pickers: 0 }), 'reward.pushers is undefined'],
  [paying({ pickers: 0, pushers: 0, others: 0 }), 'reward.others is none of the groups'],
  [paying({ pickers: [0, NaN, 0], pushers: 0 }), 'reward.pickers[1] is NaN'],
  [make({ step: () => ({ rewards: 0, terminated: false }) }), 'rewards is an unknown key'],
  [
    make({ observe: { ...rules.observe, pickers: (_, agent) => (agent === 2 ? [0, 0] : [0]) } }),
    'in its first reset: observation.pickers.2 is a list of 2, but its spec has the shape [1]',
  ],
  [
    { ...make(), action: composite({ ...make().action.entries, pickers: stacked(categorical(5), 3) }) },
    'but its agents make it { pickers: stacked(categorical(4), 3)',
  ],
])('names what breaks the contract %#', (env, message) => {
  expect(() => stepOnce(env)).toThrow(message);
});

test.each([
  [{ reward: 7 }, 'reward is 7; it must be the mean over all agents, 1.7'],
  [{ agentReward: undefined }, 'agentReward is undefined; it must be a record with the keys pickers, pushers'],
])('a wrapper that changes only one of the two rewards is found out: %j', (changes, message) => {
  const inner = make();
  const create = (rng) => {
    const env = inner.create(rng);
    return Object.assign(Object.create(env), {
      step: (given) => ({ ...env.step(given), ...changes }),
      reset: () => env.reset(),
    });
  };
  expect(() => stepOnce({ ...inner, create })).toThrow(message);
});
