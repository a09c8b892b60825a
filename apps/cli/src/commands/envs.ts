import { GYMNASIUM, LISTED_ENVS } from '../load-env.js';
import { report, table, type JsonFlag } from '../output.js';

async function listGymnasium(flags: JsonFlag): Promise<void> {
  const { gymnasiumIds } = await import('@rl/gymnasium');
  const envs = gymnasiumIds().map((id) => ({ id: GYMNASIUM + id }));
  report(flags, envs, () => envs.map(({ id }) => id).join('\n'));
}

export async function envsCommand(flags: JsonFlag & { readonly gym?: boolean }): Promise<void> {
  if (flags.gym) return listGymnasium(flags);
  const envs = LISTED_ENVS.map((env) => ({
    ...env,
    observation: String(env.observation),
    action: String(env.action),
  }));
  report(flags, envs, () => {
    const rows = envs.map(({ id, action, maxSteps, description }) => [id, action, String(maxSteps), description]);
    const more = `With Python, any of Gymnasium's runs as ${GYMNASIUM}ID. "rl envs --gym" lists those.`;
    return `${table([['ID', 'ACTION', 'STEPS', 'TASK'], ...rows])}\n\n${more}`;
  });
}
