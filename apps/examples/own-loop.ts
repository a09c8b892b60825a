// Soft actor-critic on Pendulum, from the parts. Run it with: pnpm --filter rl-examples own-loop
import { inMemory, replayBuffer } from '@rl/buffers';
import { collector, evaluate, type Collected } from '@rl/collectors';
import { builtInEnv, rescaleActions } from '@rl/envs';
import { adam, ensemble, mlp, policy, softUpdate, tanhNormalActor, targetNetwork } from '@rl/nn';
import type { PolicyMode, PolicyTensors } from '@rl/nn';
import { learnedTemperature, sacLoss } from '@rl/objectives';
import { compile } from '@rl/runtime';
import { composite, Rng } from '@rl/tensor';
import { learner } from '@rl/trainers';

const rng = new Rng(0);
const env = rescaleActions(builtInEnv('Pendulum-v1'));

const actor = tanhNormalActor(mlp({ inputs: 3, outputs: 2, rng: rng.split('actor') }));
const critics = ensemble([0, 1].map((i) => mlp({ inputs: 4, outputs: 1, rng: rng.split('critic', i) })));
const targetCritics = targetNetwork(critics);
const temperature = learnedTemperature();
const sac = learner({
  loss: sacLoss({ actor, critics, targetCritics, temperature }),
  optimizers: [adam({ actor, critics, temperature }, { learningRate: 1e-3 })],
  after: [temperature, softUpdate(critics, targetCritics, { tau: 0.005 })],
  rng: rng.split('learner'),
});

const acting = (mode: PolicyMode) => ({
  output: composite({ action: env.action }),
  act: compile((input: PolicyTensors) => ({ action: policy(actor, mode)(input).action })),
});

const batches = collector({ env, policy: acting('random'), stepsPerEnv: 100, totalSteps: 10_000, rng });
const storage = inMemory<Collected<typeof env.observation, typeof env.action>>({ capacity: 10_000 });
const buffer = replayBuffer({ storage, batchSize: 100, rng: rng.split('buffer') });
for await (const batch of batches) {
  buffer.extend(batch);
  for (let i = 0; i < batch.size; i++) sac.update(buffer.sample().batch);
}

const { returnMean } = await evaluate({
  env,
  policy: acting('deterministic'),
  episodes: 100,
  rng: rng.split('evaluation'),
});
console.log(`Mean return: ${returnMean.toFixed(0)}`);
