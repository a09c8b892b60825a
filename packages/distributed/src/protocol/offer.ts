import { createHash } from 'node:crypto';
import { checkProgram, type Program } from '@rl/compiler';
import type { EnvDefinition } from '@rl/envs';
import { checkTimeout } from '@rl/envs/internal';
import { composite, decodeState, encodeState, UsageError, type Spec, type State } from '@rl/tensor';
import { allowedValues, formatPath, leafSpecs, StateReader } from '@rl/tensor/internal';

/** A spec, leaf by leaf. A worker only compares it with its own, and builds nothing from it. */
export type Outline = Readonly<Record<string, { readonly text: string; readonly digest: string }>>;

/** What a learner asks of its workers. */
export type Offer = {
  /** Only ever looked up among the environments that a worker was given. */
  readonly envName: string;
  readonly envOptions: State;
  readonly envSpecs: Outline;
  readonly stepSpec: Outline;
  readonly maxSteps: number | null;
  readonly unitActions: boolean;
  readonly program: Program | null;
  readonly envs: number;
  readonly stepsPerEnv: number;
  readonly randomSteps: number;
  readonly rng: State;
  readonly queueLength: number;
  readonly workerTimeout: number;
};

export function outlineOf(spec: Spec): Outline {
  const leaves = leafSpecs(spec).map(([path, leaf]) => {
    // JSON would write both infinities as null.
    const exact = JSON.stringify(allowedValues(leaf), (_, value) =>
      typeof value === 'number' ? String(value) : value,
    );
    return [formatPath(path), { text: String(leaf), digest: createHash('sha256').update(exact).digest('base64') }];
  });
  return Object.fromEntries(leaves) as Outline;
}

export function envOutline({ observation, action }: EnvDefinition): Outline {
  return outlineOf(composite({ observation, action }));
}

/** Throws, naming each leaf that differs. */
export function checkSame(learner: Outline, worker: Outline, asker = 'learner'): void {
  const [theirs, ours] = [learner, worker].map((outline) => new Map(Object.entries(outline)));
  const differences = [...new Set([...theirs.keys(), ...ours.keys()])].flatMap((path) => {
    const there = theirs.get(path);
    const here = ours.get(path);
    if (there?.digest === here?.digest) return [];
    const own = there?.text === here?.text ? 'has other bounds' : (here?.text ?? 'absent');
    return [`${path} is ${there?.text ?? 'absent'} for the ${asker}, but ${own} for the worker`];
  });
  if (differences.length > 0) throw new UsageError(`${differences.join('; ')}. Give both the same environment.`);
}

export function encodeOffer(offer: Offer): Buffer {
  return Buffer.from(encodeState(offer));
}

export function readOutline(state: State): Outline {
  const leaves = Object.entries(state).map(([path, entry]) => {
    const leaf = new StateReader('the offer', entry);
    return [path, { text: leaf.string('text'), digest: leaf.string('digest') }];
  });
  return Object.fromEntries(leaves) as Outline;
}

/** Refuses bytes that are not an offer with a valid program. */
export function decodeOffer(bytes: Uint8Array): Offer {
  const saved = new StateReader('the offer', decodeState(bytes, 'The offer'));
  const count = (key: string): number => saved.number(key, { min: 1, integer: true });
  return {
    envName: saved.string('envName'),
    envOptions: saved.record('envOptions'),
    envSpecs: readOutline(saved.record('envSpecs')),
    stepSpec: readOutline(saved.record('stepSpec')),
    maxSteps: saved.value('maxSteps') === null ? null : count('maxSteps'),
    unitActions: saved.boolean('unitActions'),
    program: saved.value('program') === null ? null : checkProgram(saved.record('program')),
    envs: count('envs'),
    stepsPerEnv: count('stepsPerEnv'),
    randomSteps: saved.counter('randomSteps'),
    rng: saved.record('rng'),
    queueLength: count('queueLength'),
    workerTimeout: checkTimeout('The offer', saved.number('workerTimeout')),
  };
}
