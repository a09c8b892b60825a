import type { Rng } from '@rl/tensor';
import type { RunSummary } from '../summary.js';
import { measureBaseline, type Baseline } from './baseline.js';
import type { Finding } from './finding.js';
import type { Finished } from './finished.js';
import { differingOutcomes } from './outcomes.js';
import { missedReward, rareReward } from './rewards.js';
import { lostGround, plateau, stillRising } from './trend.js';
import { counted, longer, short } from './wording.js';

type Look = () => Promise<Finding | undefined>;

const found = (...findings: (Finding | undefined)[]): Finding[] => findings.filter((finding) => finding !== undefined);

function tooDifficult({ difficulty = 1, steps: taken }: Finished): Finding | undefined {
  if (difficulty === 1) return undefined;
  const message =
    `Training got to ${Math.round(100 * difficulty)}% of the full difficulty, at which the policy is evaluated. ` +
    'Train for longer, or lower successReturn if good play cannot reach it.';
  return { kind: 'too-difficult', message, steps: longer(taken) };
}

/** A fault that leaves nothing else to say. */
function plainFault(run: Finished, random: Baseline): Finding | undefined {
  if (run.updates === 0)
    return { kind: 'no-updates', message: 'The run ended before its first update. Raise steps above warmupSteps.' };
  const lost = lostGround(run, random);
  if (lost) return lost;
  if (!random.hasObservationChanged) {
    const message =
      'The observation never changes, so the policy cannot tell one situation from another. Check that it shows the state that step changes.';
    return { kind: 'constant-observation', message };
  }
  if (run.isOffline) {
    const message = 'The dataset may hold too little good play. Train bc on it to see how good its own policy is.';
    return { kind: 'poor-dataset', message };
  }
  if (run.curve.length > 0) return undefined;
  const message = 'No training episode ended. Raise steps, or give the environment a lower maxSteps.';
  return { kind: 'no-episode-ended', message };
}

/** Why a run is no better than random play, the likeliest cause first. */
async function causes(run: Finished, random: Baseline, look: Look): Promise<Finding[]> {
  const fault = plainFault(run, random);
  if (fault) return [fault];
  const outcomes = await look();
  const hidden = outcomes?.kind === 'hidden-state' ? outcomes : undefined;
  const progress = tooDifficult(run) ?? stillRising(run, random);
  const known = found(hidden, progress ?? rareReward(run, random));
  if (known.length > 0) return known;
  if (outcomes) return [outcomes];
  const message =
    'The run may be too short, or the observation may lack something that a player needs. Raise steps, and check what observe gives.';
  return [{ kind: 'unknown', message, steps: longer(run.steps) }];
}

/** What held back a run that beats random play. Nothing did if it ended where its user wanted. */
async function limits(run: Finished, random: Baseline, look: Look): Promise<Finding[]> {
  if (run.ending === 'until' || run.ending === 'stopWhen') return [];
  const progress =
    lostGround(run, random) ?? tooDifficult(run) ?? missedReward(run, random) ?? stillRising(run, random);
  const known = found(await look(), progress);
  return known.length > 0 ? known : found(plateau(run, random));
}

function failure({ score, ending, steps }: Finished, random: Baseline): Finding[] {
  const comparison = score.returnMean > random.returnMean ? 'not clearly better' : 'no better';
  const message = `The policy is ${comparison} than random play: its return is ${short(score.returnMean)}, against ${short(random.returnMean)}.`;
  const atCap = `The game could not be learned: the run went on to its cap of ${counted(steps)} steps.`;
  return found(
    { kind: 'no-better-than-random', message },
    ending === 'cap' ? { kind: 'not-learned', message: atCap } : undefined,
  );
}

/** Whether the policy was asked for a `targetReturn` that it earns, or that random play does. More was not wanted. */
function meetsTarget({ config, score }: Finished, random: Baseline): boolean {
  const { targetReturn } = config.options;
  const reached = Math.max(score.returnMean + score.returnStd, random.returnMean);
  return typeof targetReturn === 'number' && targetReturn <= reached;
}

/** Compares a finished run with random play, and says what held it back. */
export async function judge(
  run: Finished,
  rng: Rng,
  signal: AbortSignal | undefined,
): Promise<Pick<RunSummary, 'randomReturnMean' | 'findings' | 'warning'>> {
  const random = await measureBaseline(run, rng, signal);
  const { returnMean: randomReturnMean, lead } = random;
  const look: Look = () => differingOutcomes(run, random, rng.split('outcomes'), signal);
  if (lead === 'incomparable' || meetsTarget(run, random)) return { randomReturnMean, findings: [] };
  if (lead !== 'none') return { randomReturnMean, findings: await limits(run, random, look) };
  const opening = failure(run, random);
  const likely = await causes(run, random, look);
  const warning = [...opening, likely[0]].map(({ message }) => message).join(' ');
  return { randomReturnMean, findings: [...opening, ...likely], warning };
}
