import type { Collected } from '@rl/collectors';
import type { Network } from '@rl/nn';
import { UsageError, type TensorDict } from '@rl/tensor';
import { jointPolicy } from '../agents/acting.js';
import { actionContext } from '../agents/central.js';
import type { AlgorithmDefinition } from '../algorithm/define.js';
import type { LoopOptions } from '../algorithm/options.js';
import type { OffPolicyParts } from '../algorithm/parts.js';
import { memorySettings } from '../model/memory.js';
import { exploringPolicy, withHeldSchedule } from './exploring.js';
import { GroupTask } from './group-task.js';
import { collectingRounds, joinResults, stepsInRounds, type Loop, type LoopContext } from './loop.js';
import { recordedBatches } from './recorded.js';
import { Relabelling, rowsPerStep } from './relabelling.js';
import { cheapestLength, scanLengths } from './replay-phase.js';
import { replayTrainer } from './replay-trainer.js';
import { actorPolicy, modelledSequences } from './sequence-model.js';
import { openSource } from './source.js';
import { memorySequences, type SequenceShape } from './stored-sequences.js';

type Options = LoopOptions<'off-policy'>;

/** How many updates have been made once this many steps are collected. */
function updatesAfter(steps: number, options: Options): number {
  return Math.floor(Math.max(stepsInRounds(steps, options) - options.warmupSteps, 0) * options.updatesPerStep);
}

/** With memory: the sequences that are sampled. */
function sequenceShape(options: Options): SequenceShape | undefined {
  const memory = memorySettings(options);
  if (!memory) return undefined;
  if (options.centralCritic) throw new UsageError('Off-policy, memory and centralCritic do not combine. Remove one.');
  return memorySequences(memory);
}

function checkRoom({ burnIn, length }: SequenceShape, options: Options, capacity: number): void {
  const needed = options.envs * (burnIn + length);
  if (capacity >= needed) return;
  const [cause, steps] = options.memory ? ['With memory, each', `${burnIn} + ${length}`] : ['Each', length];
  throw new UsageError(
    `${cause} of the ${options.envs} envs needs room for a sequence of ${steps} steps, but only ` +
      `${capacity} are kept. Raise bufferSize and steps to ${needed} or more.`,
  );
}

function targetActor(name: string, parts: OffPolicyParts): Network {
  if (parts.targetActor) return parts.targetActor;
  throw new UsageError(`${name}: with centralCritic, build must return a targetActor.`);
}

/** Collect, store, sample and learn. Each group has a buffer of its own. */
export function offPolicyLoop(run: LoopContext, definition: AlgorithmDefinition<'off-policy'>, options: Options): Loop {
  const { agents, steps } = run;
  const { envs, stepsPerEnv, warmupSteps, centralCritic } = options;
  const rows = ((run.dataset?.steps ?? 0) + stepsInRounds(steps, options)) * rowsPerStep(options);
  const capacity = Math.min(options.bufferSize, rows);
  const sizes = { capacity, updates: updatesAfter(steps, options), sequences: sequenceShape(options) };
  const built = agents.groups.map((group) => {
    const task = new GroupTask(group, { agents, definition, steps: steps - warmupSteps, updates: sizes.updates });
    return task.adopt(() => definition.build(task, options));
  });
  if (built[0].sequenceModel?.readEpisodes)
    throw new UsageError(`${definition.name}: readEpisodes needs a dataset, and so the offline loop. Remove it.`);
  sizes.sequences = modelledSequences(definition.name, built[0], agents.groups[0], options) ?? sizes.sequences;
  if (sizes.sequences) checkRoom(sizes.sequences, options, capacity);
  const targetActors = centralCritic && built.map((parts) => targetActor(definition.name, parts));
  const updatesPerRound = envs * stepsPerEnv * options.updatesPerStep;
  // Each group's central critic reads the others' target actors, so they take turns at every update.
  const phaseLength = centralCritic ? 1 : cheapestLength(updatesPerRound, scanLengths(built, options.batchSize));
  const trainers = agents.groups.map((group, i) => {
    const context = targetActors ? actionContext(agents, group, targetActors) : undefined;
    return replayTrainer(run, definition, options, group, built[i], { ...sizes, phaseLength, context });
  });
  const replays = trainers.map(({ replay }) => replay);
  // Only the last group's count never runs ahead of one that fails.
  const last = replays.at(-1)!;
  const relabelling = options.hindsight ? new Relabelling(run, definition.name, options, trainers[0]) : undefined;
  const collecting = jointPolicy(agents, (i) => exploringPolicy(definition.name, built[i], options));
  const source = openSource(run, collecting, { envs, stepsPerEnv, randomSteps: warmupSteps });
  const store = (batch: TensorDict<Collected>): void => {
    for (const trainer of trainers) trainer.store(batch);
    agents.observe(batch.fields);
    relabelling?.push(batch);
  };
  return {
    async start(signal) {
      // A checkpoint has brought the dataset's rows back.
      if (!run.dataset || last.canSample || source.steps > 0) return;
      for await (const batch of recordedBatches(run.dataset, { forSequences: last.hasSequences, signal })) store(batch);
      last.flush();
      relabelling?.flush();
    },
    ...collectingRounds(source, (batch) => {
      store(batch);
      const due = updatesAfter(source.steps, options);
      while (last.updates.value < due && last.canSample) {
        const count = Math.min(due - last.updates.value, phaseLength);
        for (const replay of replays) replay.update(count);
      }
    }),
    updates: () => last.updates.value,
    latest: () => joinResults(agents.groups, trainers),
    greedy: jointPolicy(agents, (i) => actorPolicy(built[i], 'deterministic')),
    sampling: withHeldSchedule(collecting, () => Math.max(source.steps - warmupSteps, 0)),
    predictors: trainers,
  };
}
