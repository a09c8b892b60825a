import type { AgentGroups } from '@rl/envs';
import { mapGroups } from '@rl/envs/internal';
import type { Spec } from '@rl/tensor';
import { GYMNASIUM, listedEnvs, PETTINGZOO } from '../load-env.js';
import { report, table, type JsonFlag } from '../output.js';

async function listGymnasium(flags: JsonFlag): Promise<void> {
  const { gymnasiumIds } = await import('@rl/gymnasium');
  const envs = gymnasiumIds().map((id) => ({ id: GYMNASIUM + id }));
  report(flags, envs, () => envs.map(({ id }) => id).join('\n'));
}

function printed({
  observation,
  action,
}: Record<'observation' | 'action', Spec>): Record<'observation' | 'action', string> {
  return { observation: String(observation), action: String(action) };
}

export async function envsCommand(flags: JsonFlag & { readonly gym?: boolean }): Promise<void> {
  if (flags.gym) return listGymnasium(flags);
  const envs = (await listedEnvs()).map((env) => {
    const { agents } = env as { agents?: AgentGroups };
    return {
      ...env,
      ...printed(env),
      agents: agents && mapGroups(agents, (group) => ({ ...group, ...printed(group) })),
    };
  });
  report(flags, envs, () => {
    const rows = envs.map(({ id, action, agents, maxSteps, description }) => {
      const groups = agents && Object.entries(agents).map(([name, { count }]) => `${name}: ${count}`);
      return [id, groups ? `many agents (${groups.join(', ')})` : action, String(maxSteps), description];
    });
    const more =
      `With Python, any of Gymnasium's runs as ${GYMNASIUM}ID. "rl envs --gym" lists those.\n` +
      `PettingZoo's run as ${PETTINGZOO}MODULE, such as ${PETTINGZOO}mpe2.simple_spread_v4.`;
    return `${table([['ID', 'ACTION', 'STEPS', 'TASK'], ...rows])}\n\n${more}`;
  });
}
