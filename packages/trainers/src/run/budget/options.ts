import { parseOptions, schema, UsageError } from '@rl/tensor';
import { SettingError } from '@rl/tensor/internal';
import type { RunRequest } from '../request.js';
import type { RunConfig } from '../summary.js';

/** The `steps` of a run that only `minutes` limits. No run gets that far. */
export const NO_STEP_LIMIT = 1e12;

/** The settings that say when a run ends. */
export const BUDGET_KEYS = ['steps', 'minutes', 'stopAtReturn', 'stopAtPlateau'] as const;
export type BudgetSettings = Pick<RunConfig, (typeof BUDGET_KEYS)[number]>;
type GivenBudget = Partial<BudgetSettings>;

const BUDGET_SETTINGS = {
  steps: schema.count,
  minutes: schema.optional(schema.positive),
  stopAtReturn: schema.optional(schema.number()),
  stopAtPlateau: schema.optional(schema.boolean),
};

/** Whether the user has said when a run is to end. */
export const hasBudget = (given: GivenBudget): boolean => BUDGET_KEYS.some((key) => given[key] !== undefined);

/** Whether a run's schedules follow its clock, since its last step is not known beforehand. */
export const needsClock = (config: BudgetSettings): boolean => config.minutes !== undefined || !!config.stopAtPlateau;

/** Whether a run may end after a small share of its `steps`. */
export const isOpenEnded = (config: BudgetSettings): boolean => needsClock(config) || config.stopAtReturn !== undefined;

/** Settles when a run ends. What is off is left out. */
export function planBudget(request: RunRequest, usualSteps: number): BudgetSettings {
  const { minutes, stopAtReturn, stopAtPlateau, env, algorithm } = request;
  const { steps = minutes === undefined ? usualSteps : NO_STEP_LIMIT } = request;
  parseOptions('train', BUDGET_SETTINGS, { steps, minutes, stopAtReturn, stopAtPlateau });
  if (stopAtPlateau && env.createAgainst && !algorithm.factory.listing.offline) {
    throw new SettingError(
      'stopAtPlateau',
      'stopAtPlateau does not suit self-play, whose return stays level while the opponents improve too. Give steps or minutes.',
    );
  }
  return {
    steps,
    ...(minutes !== undefined && { minutes }),
    ...(stopAtReturn !== undefined && { stopAtReturn }),
    ...(stopAtPlateau && { stopAtPlateau }),
  };
}

/** The budget of a run that continues. One that is given replaces the earlier one, but for limits that it does not name. */
export function continuedBudget(given: GivenBudget, earlier: BudgetSettings): GivenBudget {
  const { stopAtReturn, stopAtPlateau } = hasBudget(given) ? given : earlier;
  const { steps, minutes } = given.steps === undefined && given.minutes === undefined ? earlier : given;
  return { steps, minutes, stopAtReturn, stopAtPlateau };
}

/** Whether a run that continues is to end elsewhere than it was. A goal that is only added can make no run longer. */
export function isNewBudget(config: BudgetSettings, earlier: BudgetSettings): boolean {
  return BUDGET_KEYS.some((key) => config[key] !== earlier[key] && (key !== 'stopAtReturn' || key in earlier));
}

/** Refuses a new budget that the run has used up already. */
export function checkUnspent(config: BudgetSettings, steps: number, seconds: number): void {
  const { minutes = Infinity } = config;
  const advice = 'which counts the whole run. To make it longer, give more';
  if (steps >= config.steps)
    throw new UsageError(`The run has taken ${steps} steps already, but steps is ${config.steps}, ${advice}.`);
  if (seconds < 60 * minutes) return;
  const spent = Number((seconds / 60).toPrecision(3));
  throw new UsageError(`The run has trained for ${spent} minutes already, but minutes is ${minutes}, ${advice}.`);
}
