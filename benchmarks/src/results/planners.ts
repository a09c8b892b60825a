// Prints the planners' table of docs/planning.md.
import { collector, evaluate, randomPolicy } from '@rl/collectors';
import { builtInEnv, Rng } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { cem, dynamicsModel, envPlanner, modelPlanner, mppi, type PlanningMethod } from '@rl/trainers';

const EPISODES = 30;
const env = builtInEnv('Pendulum-v1');

function inTheEnvironment(method: PlanningMethod, rng: Rng): number {
  using planner = envPlanner({ env, method, rng });
  const instance = env.create(rng.split('episodes'));
  let total = 0;
  for (let episode = 0; episode < EPISODES; episode++) {
    instance.reset();
    planner.reset();
    for (let step = 0; step < env.maxSteps!; step++) total += instance.step(planner.act(instance)).reward;
  }
  return total / EPISODES;
}

await useRuntime('auto', { threads: 1 });
const returns = new Map<string, number[]>();
const add = (row: string, value: number): void => void returns.set(row, [...(returns.get(row) ?? []), value]);
for (const seed of [0, 1, 2]) {
  const rng = new Rng(seed);
  const random = randomPolicy(env.action);
  const episodes = { env, episodes: EPISODES, rng: rng.split('episodes') };
  add('random play | ', (await evaluate({ ...episodes, policy: random })).returnMean);
  using model = dynamicsModel({ env, rng: rng.split('model') });
  model.fit(
    await collector({ env, policy: random, envs: 25, stepsPerEnv: 200, rng: rng.split('data') }).collect(),
    5000,
  );
  for (const [name, method] of Object.entries({ cem: cem(), mppi: mppi() })) {
    using policy = modelPlanner({ action: env.action, model, method });
    add(`\`${name}()\` | a model of 5,000 random steps`, (await evaluate({ ...episodes, policy })).returnMean);
    add(`\`${name}()\` | the environment`, inTheEnvironment(method, rng));
  }
}
for (const [row, values] of returns) console.log(`| ${row} | ${values.map(Math.round).join(', ')} |`);
