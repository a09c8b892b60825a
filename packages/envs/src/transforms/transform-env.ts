import { KEYS, UsageError, type Rng, type Spec, type Stateful, type TensorDict } from '@rl/tensor';
import { isRecord, isSpec, statefulGroup } from '@rl/tensor/internal';
import { observationWriter } from '../batch/observation-writer.js';
import { refuseResult } from '../batch/serial-batch.js';
import { checkDefinition, copyOfDefinition, type AsyncEnv, type Env, type EnvDefinition } from '../env.js';
import type { StepResult } from '../env.js';
import type { ModuleExport } from '../module-export.js';
import type { ActionOf, ObservationOf } from '../step-values.js';
import { envFromSource, loadExport } from '../source.js';
import { describeValue } from '../value-problem.js';
import { withRecipe, type AppliedTransform } from './recipe.js';
import { then } from './sequel.js';
import { Signals, type BoundTransform, type EnvSpecs, type Stage, type Transform } from './transform.js';

interface Chain {
  readonly links: readonly (BoundTransform & AppliedTransform)[];
  readonly output: EnvSpecs;
}

function bindAll(where: string, specs: EnvSpecs, transforms: readonly Transform[]): Chain {
  const { observation, action, maxSteps } = specs;
  if ((specs as EnvDefinition).agents) {
    throw new UsageError(
      `${where}: transforms do not apply to a multi-agent environment. Change what its observe and step give; rescaleActions works.`,
    );
  }
  if (
    !Array.isArray(transforms) ||
    transforms.some((transform) => typeof transform?.bind !== 'function' || !isRecord(transform))
  ) {
    throw new UsageError(`${where}: give a list of transforms, such as [frameStack({ count: 4 }), timeFeature()].`);
  }
  let output: EnvSpecs = { observation, action, maxSteps };
  const links = transforms.map((transform: Transform) => {
    const link = transform.bind(output);
    output = { ...output, ...link.specs };
    return { ...link, name: transform.name, observation: output.observation };
  });
  return { links, output };
}

/** Checks what the environment gives before any transform can hide a fault, as clipping would an infinite reward. */
function firstStage(env: AsyncEnv, spec: Spec): Stage {
  const observation = spec.zeros();
  const writer = observationWriter(spec, observation, [KEYS.observation]);
  const signals = new Signals();
  const takeFirst = (value: unknown): void => writer.write(value, 0);
  const takeStep = (result: StepResult): void => {
    const terminated = result?.terminated;
    const truncated = result?.truncated ?? false;
    if (typeof terminated !== 'boolean' || typeof truncated !== 'boolean') refuseResult(result);
    if (typeof result.reward !== 'number' || result.reward - result.reward !== 0) refuseResult(result);
    writer.write(result.observation, 0);
    signals.reward = result.reward;
    signals.terminated = terminated;
    signals.truncated = truncated;
    signals.info = result.info;
    signals.infoSums = result.infoSums;
  };
  return {
    observation,
    signals,
    drawing: env.drawing,
    reset: () => then(env.reset(), takeFirst),
    step: (action) => then(env.step(action as ActionOf<Spec>), takeStep),
  };
}

function instantiate(definition: EnvDefinition, { links }: Chain, rng: Rng): AsyncEnv {
  const env = definition.create(rng);
  const parts: Record<string, Stateful> = { env };
  const last = links.reduce(
    (inner, link, i): Stage => {
      const { state, ...changes } = link.onEnv(inner, rng.split('transform', i));
      if (state) parts[`${link.name}${i}`] = state;
      return { ...inner, ...changes };
    },
    firstStage(env, definition.observation),
  );
  const observation = last.observation as ObservationOf<Spec>;
  const result = Object.assign(last.signals, { observation });
  const giveObservation = () => observation;
  const giveResult = () => result;
  return {
    ...statefulGroup(`a transformed ${definition.id ?? 'environment'}`, parts),
    drawing: last.drawing,
    difficulty: env.difficulty,
    peek: env.peek?.bind(env),
    reset: () => then(last.reset(), giveObservation),
    step: (action) => then(last.step(action), giveResult),
    close: () => env.close(),
  };
}

/**
 * An environment seen through transforms, of which the first is closest to it. Their memory is each instance's own, is
 * cleared by a reset, and is saved with the instance. The result goes to workers if the environment and every
 * transform can.
 *
 * @example
 * const pong = transformEnv(gymnasiumEnv('ALE/Pong-v5'), [
 *   grayscale(),
 *   resizeImage({ height: 84, width: 84 }),
 *   frameStack({ count: 4 }),
 * ]);
 */
export function transformEnv<O extends Spec, A extends Spec>(
  definition: EnvDefinition<O, A, Env<O, A>>,
  transforms: readonly Transform[],
): EnvDefinition<Spec, Spec, Env>;
export function transformEnv(definition: EnvDefinition, transforms: readonly Transform[]): EnvDefinition;
export function transformEnv(definition: EnvDefinition, transforms: readonly Transform[]): EnvDefinition {
  checkDefinition('transformEnv', definition);
  if (definition.createAgainst) {
    throw new UsageError('transformEnv: a transform would reach only one player of a game. Change what observe gives.');
  }
  const chain = bindAll('transformEnv', definition, transforms);
  const options = {
    env: definition.source,
    maxSteps: definition.maxSteps,
    transforms: transforms.map(({ source }) => source),
  };
  const travels = options.env !== undefined && !options.transforms.includes(undefined);
  return {
    id: definition.id,
    ...chain.output,
    ...(definition.successReturn !== undefined && { successReturn: definition.successReturn }),
    source: travels ? { module: import.meta.url, export: 'reopenTransformed', options } : undefined,
    create: withRecipe((rng: Rng) => instantiate(definition, chain, rng), definition, chain.links),
  };
}

/** The `source` of a transformed environment. */
export async function reopenTransformed(options: {
  env: ModuleExport;
  maxSteps?: number;
  transforms: ModuleExport[];
}): Promise<EnvDefinition> {
  const inner = await envFromSource(options.env);
  // The time limit may have been changed on a copy of the definition.
  const limited = { ...copyOfDefinition(inner), maxSteps: options.maxSteps };
  return transformEnv(limited, (await Promise.all(options.transforms.map(loadExport))) as Transform[]);
}

/** A function from a batch of stored steps to the transformed batch, with the specs of what it gives. */
export interface SampleTransform extends Pick<EnvSpecs, 'observation' | 'action'> {
  <F>(batch: TensorDict<F>): TensorDict;
}

/**
 * The same transforms for steps that were stored untransformed. It gives what the transformed environment would have:
 * `observation`, `action`, `next.observation` and `next.reward` change, other keys are kept, and the input is not touched.
 *
 * @param specs - Those of the stored steps: usually the environment's definition.
 * @example
 * replayBuffer({ storage, batchSize: 32, rng, transform: transformSamples(pong, [imageToFloat()]) });
 */
export function transformSamples(specs: EnvSpecs, transforms: readonly Transform[]): SampleTransform {
  if (!isSpec(specs?.observation) || !isSpec(specs.action)) {
    throw new UsageError('transformSamples: give an environment definition, or { observation, action } with specs.');
  }
  const { links, output } = bindAll('transformSamples', specs, transforms);
  const steps = links.map((link) => link.onSamples());
  const apply = <F>(batch: TensorDict<F>): TensorDict => {
    if (!isRecord(batch?.fields)) {
      throw new UsageError(`transformSamples: the batch is ${describeValue(batch)}; give a TensorDict.`);
    }
    return steps.reduce((result, step) => step(result), batch as TensorDict);
  };
  return Object.assign(apply, { observation: output.observation, action: output.action });
}
