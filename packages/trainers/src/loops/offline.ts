import { evaluate, type Episode } from '@rl/collectors';
import { UsageError } from '@rl/tensor';
import { jointPolicy } from '../agents/acting.js';
import type { AlgorithmDefinition } from '../algorithm/define.js';
import type { LoopOptions } from '../algorithm/options.js';
import { memorySettings } from '../model/memory.js';
import { episodeRewards, returnLabeller } from './dataset-returns.js';
import { GroupTask } from './group-task.js';
import type { Loop, LoopContext } from './loop.js';
import { recordedBatches } from './recorded.js';
import { scanLengths } from './replay-phase.js';
import { replayTrainer } from './replay-trainer.js';
import { actorPolicy, modelledSequences } from './sequence-model.js';
import { compiledPolicy } from './source.js';
import { memorySequences } from './stored-sequences.js';

/** With no collection there are no training episodes, so the curve comes from this many short evaluations. */
const CHECKS = { times: 25, episodes: 5 };
/** Log entries come between rounds. So a run has at least as many rounds as it usually has entries, and they end on round numbers. */
const ROUNDS = { least: 200, lengths: [10, 5, 2] };

/** The off-policy loop without a collector: load the dataset, then sample and learn. A step is an update. */
export function offlineLoop(
  run: LoopContext,
  definition: AlgorithmDefinition<'offline'>,
  options: LoopOptions<'offline'>,
): Loop {
  const { agents, steps } = run;
  const dataset = run.dataset!;
  const [group] = agents.groups;
  const task = new GroupTask(group, { agents, definition, steps, updates: steps });
  const parts = task.adopt(() => definition.build(task, options));
  const period = Math.ceil(steps / CHECKS.times);
  const { least, most } = scanLengths([parts], options.batchSize);
  const phaseLength = ROUNDS.lengths.find((n) => n >= least && n <= Math.min(most, steps / ROUNDS.least)) ?? 1;
  const memory = memorySettings(options);
  const sequences = modelledSequences(definition.name, parts, group, options) ?? (memory && memorySequences(memory));
  const span = sequences ? sequences.burnIn + sequences.length : 1;
  const tooShort = (): UsageError =>
    new UsageError(
      `${definition.name} learns from ${span} steps in a row, but the dataset has no such sequence. ` +
        `Record more steps, or ${memory ? 'lower memory.sequenceLength' : 'shorten its sequences'}.`,
    );
  if (dataset.steps < span) throw tooShort();
  const sizes = { capacity: dataset.steps, updates: steps, phaseLength, sequences };
  const trainer = replayTrainer(run, definition, options, group, parts, sizes);
  const { replay } = trainer;
  const greedy = jointPolicy(agents, () => actorPolicy(parts, 'deterministic'));
  const player = run.parts.keep('collecting', compiledPolicy(greedy));
  const episodes: Episode[] = [];
  const check = async (endStep: number): Promise<void> => {
    const playing = { env: agents.env, policy: player, episodes: CHECKS.episodes, rng: run.rng.split('checks') };
    const { returns, lengthMean: length, info } = await evaluate(playing);
    episodes.push(...returns.map((value) => ({ return: value, length, endStep, streamId: 0, info })));
  };
  return {
    async start(signal) {
      // A checkpoint has brought the rows back.
      if (replay.canSample) return;
      const batches = () => recordedBatches(dataset, { forSequences: sequences !== undefined, signal });
      const rewards = parts.sequenceModel?.readEpisodes && (await episodeRewards(batches()));
      if (rewards) parts.sequenceModel?.readEpisodes?.(rewards.finished);
      const withReturns = rewards && returnLabeller(rewards.all);
      for await (const batch of batches()) {
        trainer.store(withReturns?.(batch) ?? batch);
        agents.observe(batch.fields);
      }
      replay.flush();
      if (!replay.canSample) throw tooShort();
    },
    round() {
      const done = replay.updates.value;
      replay.update(Math.min(phaseLength - (done % phaseLength), period - (done % period), steps - done));
      const endStep = replay.updates.value;
      return endStep % period === 0 ? check(endStep) : undefined;
    },
    takeEpisodes: () => episodes.splice(0),
    steps: () => replay.updates.value,
    updates: () => replay.updates.value,
    latest: () => replay.latest,
    greedy,
    sampling: trainer.isStochastic ? jointPolicy(agents, () => actorPolicy(parts, 'random')) : undefined,
    predictors: [trainer],
  };
}
