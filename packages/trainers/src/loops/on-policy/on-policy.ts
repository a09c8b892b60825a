import { policy, type Actor } from '@rl/nn';
import { UsageError } from '@rl/tensor';
import { jointPolicy, type Acting } from '../../agents/acting.js';
import type { AlgorithmDefinition } from '../../algorithm/define.js';
import type { LoopOptions } from '../../algorithm/options.js';
import { Demonstrations } from '../demonstrations.js';
import { exploringPolicy, withHeldSchedule } from '../exploring.js';
import { collectingRounds, joinResults, UpdateCount, type Loop, type LoopContext } from '../loop.js';
import { openSource } from '../source.js';
import { tensorRounds, type Rounds } from '../tensor/iteration.js';
import { phaseSizes } from './sizes.js';
import { groupTrainer } from './trainer.js';

/** Collect a batch, estimate its advantages, and learn from each step `epochs` times. */
export function onPolicyLoop(
  run: LoopContext,
  definition: AlgorithmDefinition<'on-policy'>,
  options: LoopOptions<'on-policy'>,
): Loop {
  const { agents } = run;
  const demonstrations =
    run.dataset && run.parts.keep('demonstrations', new Demonstrations(run.dataset, run.rng.split('demonstrations')));
  const trainers = agents.groups.map((group) => groupTrainer(run, definition, options, group, demonstrations));
  const explores = trainers.some(({ parts }) => parts.exploration);
  if (explores && !trainers.every(({ parts }) => parts.exploration))
    throw new UsageError(
      `${definition.name}: on-policy, build must return an exploration for every group or for none.`,
    );
  const exploring = (withLogProb: boolean): Acting =>
    jointPolicy(agents, (i) => exploringPolicy(definition.name, trainers[i].parts, options), withLogProb);
  const acting = exploring(!explores);
  const updates = run.parts.keep('updates', new UpdateCount());
  const rounds = run.tensorEnv
    ? tensorRounds(run, options, { env: run.tensorEnv, trainer: trainers[0], acting, updates })
    : collectedRounds();
  return {
    ...rounds,
    ...(demonstrations && { start: (signal) => demonstrations.load(signal) }),
    updates: () => updates.value,
    greedy: jointPolicy(agents, (i) => ({ policy: policy(trainers[i].actor as Actor, 'deterministic') })),
    sampling: explores ? withHeldSchedule(exploring(false), rounds.steps) : exploring(false),
  };

  function collectedRounds(): Rounds {
    const { envs, stepsPerEnv } = options;
    const source = openSource(run, acting, { envs, stepsPerEnv, freeRunning: definition.supports.policyLag });
    const sizes = phaseSizes(options);
    return {
      ...collectingRounds(source, (batch) => {
        if (updates.value === 0) agents.prime(batch.fields);
        for (const trainer of trainers) trainer.learn(batch);
        updates.value += sizes.updates;
        agents.observe(batch.fields);
      }),
      latest: () => joinResults(agents.groups, trainers),
      predictors: trainers,
    };
  }
}
