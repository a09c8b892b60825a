import { expect, test } from '@jest/globals';
import { decodeState, encodeState, Rng, type Spec } from '@rl/tensor';
import { batchEnv, bounded, categorical, checkEnv, composite, defineAgentsEnv, defineEnv } from '../index.js';
import { defineGame, frameSkip, transformEnv, unbounded, type EnvDefinition } from '../index.js';
import { counter } from '../testing/envs.js';

/** Each call makes new classes, as a new process would. A bullet exists only after a shot. */
function shooter(scratch?: number[]) {
  class Thing {
    #age = 0;
    grow = () => ++this.#age;
  }
  class Bullet extends Thing {
    constructor(readonly game: Game) {
      super();
    }
  }
  class Game {
    #score = 0;
    readonly bullets = new Set<Bullet>();
    constructor(private readonly rng: Rng) {}
    tick(fire: number, push: number): number {
      if (fire === 1) this.bullets.add(new Bullet(this));
      for (const bullet of this.bullets) if (bullet.grow() > 3) this.bullets.delete(bullet);
      return (this.#score += push * this.rng.uniform());
    }
    view = () => Object.assign(scratch ?? [], [this.bullets.size, this.#score + this.rng.normal()]);
  }
  return defineEnv({
    observation: unbounded({ shape: [2] }),
    action: composite({ fire: categorical(2), push: bounded({ shape: [1], low: 0, high: 1 }) }),
    maxSteps: 11,
    reset: (rng) => new Game(rng),
    observe: (game) => game.view(),
    step: (game, { fire, push }) => ({ reward: game.tick(fire, push[0]), terminated: false }),
  });
}

class Tally {
  #sum = 0;
  constructor(private readonly rng?: Rng) {}
  add(amount: number): number {
    return (this.#sum += amount + (this.rng?.integer(3) ?? 0));
  }
  get sum(): number {
    return this.#sum;
  }
}

/** Plain data until its fourth step. */
const lateClass = () =>
  counter(9, {
    observe: ({ n, tally }: { n: number; tally?: Tally }) => [n + (tally?.sum ?? 0)],
    step(state: { n: number; tally?: Tally }, action: number) {
      if (++state.n > 3) (state.tally ??= new Tally()).add(action);
      return { reward: 0, terminated: state.n === 9 };
    },
  });

const team = () =>
  defineAgentsEnv({
    agents: { team: { count: 2, observation: unbounded(), action: categorical(3) } },
    maxSteps: 11,
    reset: (rng) => new Tally(rng),
    observe: { team: (tally, agent) => tally.sum + agent },
    step: (tally, { team }) => ({ reward: tally.add(team[0] - 2 * team[1]), terminated: false }),
  });

const race = () =>
  defineGame({
    observation: unbounded(),
    moves: 3,
    reset: (rng) => new Tally(rng),
    observe: (tally, player) => tally.sum + player / 2,
    step: (tally, move) => (tally.add(move) > 30 ? 'win' : 'next'),
  });

/** The observations of 30 steps, with the batch saved to bytes and restored into a new one ahead of some of them. */
function play(make: () => EnvDefinition, restoreAt: readonly number[]): string[] {
  let envs = batchEnv(make(), { size: 3, rng: new Rng(0) });
  return Array.from({ length: 30 }, (_, step) => {
    if (restoreAt.includes(step)) {
      const saved = decodeState(encodeState(envs.saveState()));
      envs = batchEnv(make(), { size: 3, rng: new Rng(step + 1) });
      envs.restoreState(saved);
    }
    const outcome = JSON.stringify(envs.step((envs.definition.action as Spec).sample(new Rng(step), [3])));
    envs.resetFinished();
    return outcome;
  });
}

test.each<[string, () => EnvDefinition]>([
  ['private fields, closures, cycles and the generator', shooter],
  ['an observation that all instances write into one list', () => shooter([0, 0])],
  ['a transform that repeats actions', () => transformEnv(shooter(), [frameSkip({ count: 2 })])],
  ['a class that appears after a restore of plain data', lateClass],
  ['several agents', team],
  ['an opponent that draws from the same generator', race],
])('a replay continues exactly with %s', (_, make) => {
  expect(play(make, [2, 6, 6, 7, 11, 17])).toEqual(play(make, []));
});

test.each<[string, () => { n: number }]>([
  ['a getter', () => Object.defineProperty({ n: 0 }, 'twice', { enumerable: true, get: twice })],
  ['a prototype', () => Object.assign(Object.create(Object.defineProperty({}, 'twice', { get: twice })), { n: 0 })],
  ['a list with keys', () => Object.defineProperty(Object.assign([], { n: 0 }), 'twice', { get: twice })],
  ['a class of its own named Map', () => new OwnMap()],
])('a state with %s keeps it', (_, reset) => {
  const make = () => counter(9, { reset, observe: (state: { twice: number }) => [state.twice] });
  expect(play(make, [3])).toEqual(play(make, []));
});

function twice(this: { n: number }): number {
  return 2 * this.n;
}

const OwnMap = class Map {
  n = 0;
  get twice(): number {
    return 2 * this.n;
  }
};

test.each([
  ['observation', (drift: number) => ({ observe: () => [drift] })],
  ['return', (drift: number) => ({ step: () => ({ reward: drift, terminated: false }) })],
  ['generator', (drift: number) => ({ reset: (rng: Rng) => (drift && rng.bits(), new OwnMap()) })],
])('a replay that arrives at another %s is refused', (_, changes) => {
  const [first, second] = [0, 1].map((drift) =>
    counter(9, { reset: () => new OwnMap(), ...changes(drift) }).create(new Rng(0)),
  );
  first.reset();
  first.step(0);
  expect(() => second.restoreState(first.saveState())).toThrow(/went differently.*Math.random/);
  expect(() => second.step(0)).toThrow('Call reset()');
});

test('an episode that is too long to replay cannot be saved, but the next one can', () => {
  const action = unbounded({ shape: [50_000] });
  const step = () => ({ reward: 0, terminated: false });
  const env = (counter(9, { action, step, reset: () => new OwnMap() }) as EnvDefinition).create(new Rng(0));
  void env.reset();
  for (let i = 0; i < 3; i++) void env.step(action.zeros().data);
  expect(() => env.saveState()).toThrow(/state is an instance of Map, and the episode is too long.*save and restore/);
  void env.reset();
  expect(() => env.restoreState(env.saveState())).not.toThrow();
});

test('checkEnv has nothing to say about a class instance, unless it is asynchronous', async () => {
  expect(await checkEnv(shooter(), { steps: 50 })).toMatchObject({ errors: [], warnings: [] });
  const { warnings } = await checkEnv(counter(9, { reset: async () => new OwnMap() }), { steps: 50 });
  expect(warnings).toEqual([expect.stringContaining('an asynchronous environment cannot be replayed')]);
});
