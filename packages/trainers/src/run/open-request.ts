import { UsageError } from '@rl/tensor';
import type { Algorithm } from '../algorithm/define.js';
import { hasBudget, type BudgetSettings } from './budget/options.js';
import { algorithmNamed, ALGORITHMS } from './built-in.js';
import type { Reason } from './choose/choices.js';
import { chooseSettings, likelyAlgorithm } from './choose/choose.js';
import { checkPlayable } from './choose/search.js';
import { checkEarlierRun, inheritedOptions } from './from/earlier-run.js';
import { planRun } from './plan.js';
import type { EarlierRun, RunRequest } from './request.js';
import { reasonToSample } from './self-play/sampling.js';
import type { RunConfig } from './summary.js';
import { checkEnv } from './support.js';

/** What decides a run, if the algorithm may be left to it. */
export interface OpenRequest extends Omit<RunRequest, 'algorithm'> {
  /** Default: the run chooses one, with its options and its budget, from the specs and a short look at random play. */
  readonly algorithm?: Algorithm;
}

/** A request that leaves nothing to choose, and the reasons for what was chosen. */
export interface ChosenRequest<Request extends OpenRequest> {
  readonly request: Request & RunRequest;
  readonly reasons: readonly Reason[];
}

/** The algorithm of a stored run that continues. */
export function storedAlgorithm({ algorithm }: RunConfig): Algorithm {
  if (ALGORITHMS.some(({ name }) => name === algorithm)) return algorithmNamed(algorithm);
  throw new UsageError(`train: the earlier run's algorithm, ${algorithm}, is not a built-in one. Give it again.`);
}

/** The algorithm of the run that another starts from, unless only one of the two learns from a dataset. */
function inheritedAlgorithm(
  { from, env, dataset }: Pick<OpenRequest, 'env' | 'dataset'> & { readonly from: EarlierRun },
  options: Algorithm['options'] | undefined,
): Algorithm | undefined {
  checkEnv(env);
  checkEarlierRun(from, env);
  const hadDataset = ALGORITHMS.some(({ name, needsDataset }) => needsDataset && name === from.config.algorithm);
  return hadDataset === (dataset !== undefined) ? storedAlgorithm(from.config).factory(options) : undefined;
}

/** What the user's budget leaves of a chosen one: the cap if there is no other limit, and the plateau if there is no goal. */
function leftOf(chosen: Partial<BudgetSettings>, given: OpenRequest): Partial<BudgetSettings> {
  const { steps, minutes, stopAtPlateau } = chosen;
  const isLimited = given.steps !== undefined || given.minutes !== undefined;
  return { ...(!isLimited && { steps, minutes }), ...(!hasBudget(given) && { stopAtPlateau }) };
}

/** Chooses the algorithm, its options and the budget, as far as they are open. */
async function withAlgorithm<Request extends OpenRequest>(
  request: Request,
  options: Algorithm['options'] | undefined,
  signal: AbortSignal | undefined,
): Promise<ChosenRequest<Request>> {
  const { algorithm, env, dataset, seed, steps, curriculum, selfPlay, from } = request;
  const inherited = !algorithm && from ? inheritedAlgorithm({ from, env, dataset }, options) : undefined;
  // Whatever can be refused without a look is refused first.
  const likely = algorithm ?? inherited ?? likelyAlgorithm({ env, options, selfPlay }).algorithm;
  if (algorithm !== undefined || inherited) planRun({ ...request, algorithm: likely });
  else planRun({ ...request, algorithm: likely, from: undefined, dataset: from ? undefined : dataset });
  checkPlayable(env, likely);
  if (algorithm && from) return { request: { ...request, algorithm }, reasons: [] };
  if (from && inherited) {
    const message = `The run starts from the weights of a run of ${inherited.name}, so it takes that algorithm and its settings.`;
    const budget = leftOf(from.config, request);
    return {
      request: { ...request, ...budget, algorithm: inherited },
      reasons: [{ settings: ['algorithm'], message }],
    };
  }
  const given = from ? { ...inheritedOptions(from, likely), ...options } : options;
  const choices = await chooseSettings({ algorithm, env, seed, steps, curriculum, selfPlay, options: given }, signal);
  const budget = leftOf(choices, request);
  const isDropped = (key: string): boolean => ['steps', 'stopAtPlateau'].includes(key) && !(key in budget);
  return {
    request: { ...request, ...budget, algorithm: choices.algorithm },
    reasons: choices.reasons.filter(({ settings }) => !settings.some(isDropped)),
  };
}

/**
 * Chooses what a request leaves open, as `train` does before it starts. `train` takes the result without a second look.
 *
 * @param options.options - With no `algorithm`: options for the one that is chosen.
 */
export async function withChoices<Request extends OpenRequest>(
  request: Request,
  { options, signal }: { readonly options?: Algorithm['options']; readonly signal?: AbortSignal } = {},
): Promise<ChosenRequest<Request>> {
  const chosen = await withAlgorithm(request, options, signal);
  const reason = reasonToSample(chosen.request);
  return reason ? { request: { ...chosen.request, actions: 'sample' }, reasons: [...chosen.reasons, reason] } : chosen;
}
