import type { State, StateValue } from '@rl/tensor';
import { checkChoice, checkNumber, StateReader } from '@rl/tensor/internal';
import type { Finding, RunConfig, RunSummary } from '@rl/trainers';
import { ENDINGS } from '@rl/trainers/internal/node';
import type { Settings } from '../config.js';
import { canonicalJson, envOptionsIn } from '../env-options.js';
import { codeIn, type NamedCode } from '../named-modules.js';
import { resolvedSettings } from '../run-settings.js';

/** One point of the search. */
export interface Configuration {
  /** The values of the varied settings, by dotted key. */
  readonly varied: Settings;
  /** The settings of `rl train` that are not left to their defaults, without `env` and `seed`. */
  readonly settings: Settings;
  /** All of them resolved, but for the seed. */
  readonly config: RunConfig;
}

/** Everything that decides a sweep's trials. Paths are absolute. */
export interface SweepPlan {
  readonly env: string;
  /** The environment's specs and time limit, in words: each that its options give. */
  readonly specs: string;
  readonly seeds: readonly number[];
  readonly configurations: readonly Configuration[];
  /** The seconds after which a trial is stopped and counts as failed. */
  readonly trialTimeout?: number;
}

/** One configuration with one seed. */
export interface Trial {
  readonly name: string;
  /** Its place in the plan, from 1. */
  readonly configuration: number;
  readonly seed: number;
}

/** A trial that has no score. It has diverged if a loss or a gradient was not finite. */
export type Failure = {
  readonly status: 'diverged' | 'failed';
  readonly message: string;
  /** Only if the cause is wrong usage or input. */
  readonly isMistake?: true;
};

/** How a trial ended. */
export type Outcome = ({ readonly status: 'finished' } & RunSummary) | Failure;

/** What a sweep records of a trial. */
export type Result = Trial & Outcome;

/** A timer cannot wait much longer. */
export function checkTrialTimeout(seconds: unknown): number {
  return checkNumber('sweep', 'trialTimeout', seconds, { above: 0, max: 2e6 });
}

/** Seed by seed, so that a sweep that is cut short has tried every configuration about equally. */
export function trialsOf({ seeds, configurations }: SweepPlan): Trial[] {
  return seeds.flatMap((seed) =>
    configurations.map((_, i) => ({ name: `config${i + 1}-seed${seed}`, configuration: i + 1, seed })),
  );
}

/** A configuration's settings, with its presets and defaults spelled out. */
export function allSettings({ settings, config }: Configuration): Settings {
  return resolvedSettings(config, settings);
}

/** The settings of `rl train` for a trial, without `env`. */
export function settingsOf({ configurations }: SweepPlan, { configuration, seed }: Trial): Settings {
  return { ...allSettings(configurations[configuration - 1]), seed };
}

/** The different options that the configurations give the environment. */
export function envOptionSets({ configurations }: Pick<SweepPlan, 'configurations'>): Settings[] {
  const all = configurations.map(allSettings).map(envOptionsIn);
  return [...new Map(all.map((options) => [canonicalJson(options), options])).values()];
}

/** The code that the configurations name, besides the environment that they train on. */
export function codeInSweep({ env, configurations }: SweepPlan): NamedCode[] {
  const all = configurations.flatMap((configuration) => codeIn({ ...allSettings(configuration), env }));
  return [...new Map(all.map((code) => [canonicalJson(code), code])).values()];
}

/** The records of numbers that some summaries have. */
const BREAKDOWNS = ['groupReturns', 'games', 'actionTrial', 'info'] satisfies (keyof RunSummary)[];

/** The numbers that a summary may lack, as one of release 0.1.0 does. */
const LATER_NUMBERS = ['lengthMean', 'randomReturnMean', 'difficulty'] satisfies (keyof RunSummary)[];

function readFinding(value: StateValue): Finding {
  const saved = new StateReader('a finding', value as State);
  const steps = 'steps' in (value as State) && { steps: saved.counter('steps') };
  return { kind: saved.string('kind') as Finding['kind'], message: saved.string('message'), ...steps };
}

/** The known fields of an outcome from a file or another machine. Anything else is refused. */
export function readOutcome(value: unknown): Outcome {
  const saved = new StateReader('a trial', value as State);
  const status = checkChoice('A trial', 'status', saved.string('status'), ['finished', 'diverged', 'failed']);
  if (status !== 'finished')
    return {
      status,
      message: saved.string('message'),
      ...((value as State).isMistake === true && { isMistake: true }),
    };
  const breakdowns = BREAKDOWNS.filter((key) => key in (value as State)).map((key) => {
    const numbers = Object.entries(saved.record(key)).map(([name, entry]) => [
      name,
      checkNumber('A trial', key, entry),
    ]);
    return [key, Object.fromEntries(numbers)];
  });
  return {
    status,
    returnMean: saved.number('returnMean'),
    returnStd: saved.number('returnStd'),
    ...Object.fromEntries(breakdowns),
    episodes: saved.counter('episodes'),
    // A trial of release 0.1.0 was greedy.
    actions: (value as State).actions === 'sample' ? 'sample' : 'greedy',
    ...Object.fromEntries(
      LATER_NUMBERS.filter((key) => key in (value as State)).map((key) => [key, saved.number(key)]),
    ),
    ...('warning' in (value as State) && { warning: saved.string('warning') }),
    ...('findings' in (value as State) && { findings: saved.list('findings').map(readFinding) }),
    ...('ending' in (value as State) && { ending: checkChoice('A trial', 'ending', saved.string('ending'), ENDINGS) }),
    ...((value as State).cutOff === true && { cutOff: true }),
    weightsSha256: saved.string('weightsSha256'),
    runtime: saved.string('runtime'),
    steps: saved.counter('steps'),
    updates: saved.counter('updates'),
    trainSeconds: saved.number('trainSeconds'),
    compileSeconds: saved.number('compileSeconds'),
  };
}
