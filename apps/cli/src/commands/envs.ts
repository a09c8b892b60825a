import { BUILT_IN_ENVS } from '@rl/envs';
import { report, table, type JsonFlag } from '../output.js';

export function envsCommand(flags: JsonFlag): void {
  const envs = BUILT_IN_ENVS.map((env) => ({
    ...env,
    observation: String(env.observation),
    action: String(env.action),
  }));
  report(flags, envs, () =>
    table([
      ['ID', 'ACTION', 'STEPS', 'TASK'],
      ...envs.map(({ id, action, maxSteps, description }) => [id, action, String(maxSteps), description]),
    ]),
  );
}
