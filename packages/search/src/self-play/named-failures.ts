import type { GameRules } from '@rl/envs';
import { RULE_NAMES } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import { messageOf, throwSite } from '@rl/tensor/internal';

/** The same rules, but what one of them throws becomes a `UsageError` with its name and the user's line. */
export function withNamedFailures(rules: GameRules): GameRules {
  const named = RULE_NAMES.filter((name) => rules[name]).map((name) => {
    const rule = rules[name] as (...values: unknown[]) => unknown;
    const call = (...values: unknown[]): unknown => {
      try {
        return rule.apply(rules, values);
      } catch (cause) {
        const site = throwSite(cause);
        const place = site === undefined ? '' : ` at ${site}`;
        throw new UsageError(`In self-play, the game's ${name} threw "${messageOf(cause)}"${place}.`, { cause });
      }
    };
    return [name, call];
  });
  return { ...rules, ...Object.fromEntries(named) };
}
