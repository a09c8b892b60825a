import { drawingProblem } from '@rl/collectors';
import { checkEnv, type EnvDefinition, type EnvReport } from '@rl/envs';
import { UsageError, type CompositeSpec } from '@rl/tensor';
import { assignedEnvOptions } from '../assignments.js';
import { isModulePath, loadEnv } from '../load-env.js';
import { formatCount, formatReturn, report, type JsonFlag } from '../output.js';
import { commandLine } from '../shell.js';

function specLines({ observation, action, agents }: EnvDefinition): string[] {
  if (!agents) return [`Observation: ${observation}`, `Action: ${action}`];
  const groups = Object.entries(agents).flatMap(([name, group]) => [
    `Group ${name}, of ${group.count}:`,
    `  Observation: ${group.observation}`,
    `  Action: ${group.action}`,
  ]);
  return [...groups, `Global state: ${(observation as CompositeSpec).entries.state ?? 'none'}`];
}

/** Random play dies early in a game that a trained agent never loses, so no check can find that. */
const timeLimitOf = ({ maxSteps }: EnvDefinition): string =>
  maxSteps === undefined
    ? 'none. If a good player could go on for ever, set maxSteps'
    : `${formatCount(maxSteps)} steps`;

function searchLines({ searchObstacle, errors, warnings }: EnvReport): string[] {
  if (searchObstacle === undefined) return [];
  if (errors.length > 0) return ['Search: not until the errors are fixed.'];
  if (searchObstacle === null) return ['Search: possible. No player was found to have a secret.'];
  return [`Search: not possible. ${warnings.includes(searchObstacle) ? 'See the warning.' : searchObstacle}`];
}

export async function checkEnvCommand(
  name: string,
  flags: JsonFlag & { readonly set?: readonly string[] },
): Promise<void> {
  const env = await loadEnv(name, assignedEnvOptions(flags.set));
  const checked = await checkEnv(env);
  const undrawn = checked.errors.length === 0 && isModulePath(name) && (await drawingProblem(env));
  const findings = undrawn ? { ...checked, warnings: [...checked.warnings, undrawn] } : checked;
  const { errors, warnings, steps, episodes, returnMean } = findings;
  const score = returnMean === null ? '' : `, mean return ${formatReturn(returnMean)}`;
  const sets = (flags.set ?? []).flatMap((assignment) => ['--set', assignment]);
  report(flags, findings, () =>
    [
      ...specLines(env),
      `Time limit: ${timeLimitOf(env)}.`,
      ...(steps > 0 ? [`Random play: ${formatCount(steps)} steps, ${formatCount(episodes)} episodes${score}.`] : []),
      ...searchLines(findings),
      ...warnings.map((warning) => `Warning: ${warning}`),
      ...errors.map((error) => `Error: ${error}`),
      ...(errors.length === 0 ? [`${name} is ready to train on. Next: ${commandLine(['train', name, ...sets])}`] : []),
    ].join('\n'),
  );
  if (errors.length > 0)
    throw new UsageError(`${name} has ${errors.length === 1 ? 'an error' : `${errors.length} errors`} to fix.`);
}
