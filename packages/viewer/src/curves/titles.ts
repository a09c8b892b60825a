/** What a column of the log is called on a page. */
export interface Title {
  readonly title: string;
  /** How to read it, for someone who has never tuned an algorithm. */
  readonly hint?: string;
}

const METRICS = new Map<string, readonly [title: string, hint: string]>([
  ['recentReturn', ['Return in training', 'The mean of the latest episodes.']],
  ['returnMean', ['Return', 'Of the policy as it would be saved.']],
  ['returnStd', ['Spread of returns', 'Their standard deviation over the episodes.']],
  ['difficulty', ['Difficulty', 'It rises from 0 to 1 as the agent improves.']],
  ['entropy', ['Policy entropy', 'How random the actions are. It falls as the agent grows sure.']],
  ['klApprox', ['Policy change per update', 'An estimate of the KL divergence from the policy that played.']],
  ['kl', ['Policy change per update', 'The KL divergence from the policy that played.']],
  ['clipFraction', ['Share of clipped samples', 'Where the update reached its limit of change.']],
  ['value', ['Expected return', 'The mean value that the critic predicts.']],
  ['advantage', ['Mean advantage', 'How much better the actions were than expected.']],
  ['alpha', ['Entropy temperature', 'How much random actions are rewarded.']],
  ['beta', ['KL penalty weight', 'How much a change of the policy costs.']],
  ['rewardUnit', ['Reward scale', 'Rewards are divided by this before learning.']],
  ['novelty', ['Novelty', 'How unfamiliar the latest observations are.']],
  ['stepShare', ['Share of the full step', 'What the line search accepted.']],
  ['targetReturn', ['Target return', 'The return that the policy is asked for.']],
  ['returnLow', ['Low imagined returns', 'Their 5th percentile.']],
  ['returnHigh', ['High imagined returns', 'Their 95th percentile.']],
  ['cloningError', ['Cloning error', 'How far the actions are from the recorded ones.']],
  ['policyScore', ['Discriminator’s score of the agent', 'It nears the other score as the agent imitates.']],
  [
    'demonstrationScore',
    ['Discriminator’s score of the demonstrations', 'It nears the other score as the agent imitates.'],
  ],
]);

const LOSSES = new Map<string, readonly [title: string, hint: string]>([
  ['actor', ['Policy loss', 'It need not fall while the agent improves.']],
  ['critic', ['Critic loss', 'The error of the predicted returns.']],
  ['entropy', ['Entropy loss', 'The bonus for random actions, negated.']],
]);

/** `worldModel` as `World model`. */
function words(name: string): string {
  const text = name.replace(/(?<=[a-z\d])[A-Z](?![A-Z])/g, (letter) => ` ${letter.toLowerCase()}`).replaceAll('_', ' ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The plain title of a column such as `klApprox`, `loss.chasers.actor` or `evaluation.info.apples.sum`. */
export function columnTitle(column: string): Title {
  if (column.startsWith('evaluation.')) {
    const { title, hint } = columnTitle(column.slice('evaluation.'.length));
    return { title: `${title}, in evaluation`, hint };
  }
  // The names in `info` and those of groups are the user's own, and stay as they were written.
  const [, reported, when] = /^info\.(.*)\.(sum|last)$/s.exec(column) ?? [];
  if (reported !== undefined) {
    return { title: `${reported} ${when === 'sum' ? 'per episode' : 'at the end'}`, hint: 'Reported by the game.' };
  }
  const parts = column.split('.');
  const name = parts.pop()!;
  const isLoss = parts[0] === 'loss';
  const group = parts.slice(isLoss ? 1 : 0).join('.');
  const unknown = isLoss && name !== 'loss' ? `${words(name)} loss` : words(name);
  const [title, hint] = (isLoss ? LOSSES : METRICS).get(name) ?? [unknown];
  return { title: group === '' ? title : `${title} (${group})`, hint };
}
