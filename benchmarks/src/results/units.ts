// Usage: pnpm results:units [--filter REGEX]
// Trains every algorithm on one toy task in several units, and prints the table of units.md.
import { parseArgs } from 'node:util';
import { collector, randomPolicy, type PolicyInput } from '@rl/collectors';
import { defineAgentsEnv, defineEnv, defineGame, type EnvDefinition } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { bounded, categorical, Rng, unbounded, type NdArray } from '@rl/tensor';
import { algorithmNamed, ALGORITHMS, train, type AlgorithmListing, type Recorded } from '@rl/trainers';

/** A position x is observed as `origin` + `length` × x, and a reward is multiplied by `reward`. */
interface Units {
  readonly reward: number;
  readonly length: number;
  readonly origin: number;
  readonly dtype: 'float32' | 'float64';
}

const PLAIN: Units = { reward: 1, length: 1, origin: 0, dtype: 'float32' };
const COLUMNS: Readonly<Record<string, Units>> = {
  Plain: PLAIN,
  'Rewards × 1e-6': { ...PLAIN, reward: 1e-6 },
  'Rewards × 1e6': { ...PLAIN, reward: 1e6 },
  'x × 1e-9': { ...PLAIN, length: 1e-9 },
  '1.7e9 + 30x': { ...PLAIN, length: 30, origin: 1.7e9, dtype: 'float64' },
};
const SEEDS = [0, 1, 2];
const STRIDE = 0.2;
const DATASET_STEPS = 2000;

const isDiscrete = ({ actions }: AlgorithmListing): boolean => actions.includes('discrete');

/** Steer a point to 0 in ten steps, each of which costs its distance. Where agents are needed, two steer a point each. */
function steering(listing: AlgorithmListing, { reward, length, origin, dtype }: Units): EnvDefinition {
  const observation = unbounded({ shape: [1], dtype });
  const action = isDiscrete(listing) ? categorical(3) : bounded({ shape: [1], low: -1, high: 1 });
  const reset = (rng: Rng): { xs: number[] } => ({ xs: [rng.uniform(-1, 1), rng.uniform(-1, 1)] });
  const observe = ({ xs }: { xs: number[] }, i: number): number[] => [origin + length * xs[i]];
  const move = (xs: number[], i: number, push: number | ArrayLike<number>): number =>
    -reward * Math.abs((xs[i] += STRIDE * (typeof push === 'number' ? push - 1 : push[0])));
  const rules = { maxSteps: 10, reset };
  if (listing.searches) {
    return defineGame({
      ...rules,
      players: 1,
      observation,
      moves: 3,
      reset: (rng) => ({ ...reset(rng), score: 0 }),
      observe: (state) => observe(state, 0),
      step(state, push) {
        state.score += move(state.xs, 0, push);
        return 'next';
      },
      score: ({ score }) => score,
    });
  }
  if (!listing.needsAgents) {
    return defineEnv({
      ...rules,
      observation,
      action,
      observe: (state) => observe(state, 0),
      step: ({ xs }, push) => ({ reward: move(xs, 0, push), terminated: false }),
    });
  }
  return defineAgentsEnv({
    ...rules,
    agents: { pair: { count: 2, observation, action } },
    observe: { pair: observe },
    step: ({ xs }, { pair }) => ({ reward: { pair: pair.map((push, i) => move(xs, i, push)) }, terminated: false }),
  });
}

/** Steps of which half are random, and half push towards 0. */
function dataset(listing: AlgorithmListing, env: EnvDefinition, { length, origin }: Units): Recorded {
  const random = randomPolicy(env.action);
  const coin = new Rng(1);
  const act = (input: PolicyInput, output: Parameters<typeof random.act>[1]): void => {
    random.act(input, output);
    if (coin.uniform() < 0.5) return;
    const x = ((input.observation as NdArray).data[0] - origin) / length;
    const push = Math.max(-1, Math.min(1, -x / STRIDE));
    (output.action as NdArray).data[0] = isDiscrete(listing) ? Math.round(push) + 1 : push;
  };
  using source = collector({ env, policy: { ...random, act }, stepsPerEnv: DATASET_STEPS, rng: new Rng(0) });
  const batch = source.collect().reshape([-1]);
  const batches = async function* (): AsyncGenerator<typeof batch> {
    yield batch;
  };
  return { observation: env.observation, action: env.action, steps: DATASET_STEPS, [Symbol.asyncIterator]: batches };
}

/** The default options throughout. A run from replay makes about 1,500 updates. */
function stepsFor({ defaults, offline }: AlgorithmListing): number {
  if (offline) return 1500;
  const { warmupSteps, updatesPerStep } = defaults as Record<string, number | undefined>;
  return warmupSteps === undefined ? 50_000 : warmupSteps + Math.ceil(1500 / updatesPerStep!);
}

/** The least and the greatest return of the seeds, in the plain unit. */
async function cellFor(listing: AlgorithmListing, units: Units): Promise<string> {
  const env = steering(listing, units);
  const returns = [];
  for (const seed of SEEDS) {
    const data = listing.needsDataset ? dataset(listing, env, units) : undefined;
    const run = { env, dataset: data, seed, steps: stepsFor(listing), workers: 0 };
    const { summary } = await train({ ...run, algorithm: algorithmNamed(listing.name) });
    returns.push(summary.returnMean / units.reward);
  }
  return `${Math.min(...returns).toFixed(2)} to ${Math.max(...returns).toFixed(2)}`;
}

const { values } = parseArgs({ options: { filter: { type: 'string', default: '' } } });
await useRuntime('auto', { threads: 1 });
console.log(
  `| Algorithm | ${Object.keys(COLUMNS).join(' | ')} |\n| --- |${' --- |'.repeat(Object.keys(COLUMNS).length)}`,
);
for (const listing of ALGORITHMS.filter(({ name }) => new RegExp(values.filter).test(name))) {
  const cells = [];
  for (const units of Object.values(COLUMNS)) cells.push(await cellFor(listing, units));
  console.log(`| \`${listing.name}\` | ${cells.join(' | ')} |`);
}
