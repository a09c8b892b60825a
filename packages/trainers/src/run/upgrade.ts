import type { RunConfig } from './summary.js';

/**
 * The settings of a stored run, with what its release did spelled out for the settings that came later. Release 0.1.0
 * had no `actions`: its policies were greedy, and its replay algorithms left rewards as they came. Nor had it
 * `inputs`: it read every array as numbers or as an image.
 */
export function upgradeConfig<Config extends Pick<RunConfig, 'options'>>(
  config: Config,
): Config & Pick<RunConfig, 'actions'> {
  const options = 'inputs' in config.options ? config.options : { ...config.options, inputs: {} };
  if ('actions' in config) return { ...config, options } as Config & Pick<RunConfig, 'actions'>;
  const hasReplay = 'prioritized' in options;
  return { ...config, actions: 'greedy', options: { ...(hasReplay && { normalizeReward: false }), ...options } };
}
