import type { Drawing, EnvDefinition } from '@rl/envs';
import { namedValues, observationPainter, recordPicture, REPLAY_LIMITS, type ReplayStep } from '@rl/envs/replay';
import { messageOf, throwSite } from '@rl/tensor/internal';

/** What there is to see at one moment. */
export type Illustration = Pick<ReplayStep, 'picture' | 'observation' | 'problem'> & {
  readonly stepsPerSecond: number;
};

/** Gives an instance's own picture. If it has none, or from the moment when that fails, the picture shows the observation. */
export function illustrator(env: EnvDefinition): (drawing: Drawing | undefined, observation: unknown) => Illustration {
  const painter = observationPainter(env);
  let problem: string | undefined;
  return (drawing, observation) => {
    const { stepsPerSecond } = drawing ?? painter;
    const seen = { stepsPerSecond, observation: namedValues(env.observation, observation) };
    try {
      if (drawing && !problem) return { ...seen, picture: recordPicture(drawing) };
    } catch (error) {
      // People share a report, so it names no folder.
      const site = throwSite(error)?.split(/[\\/]/).at(-1);
      const failed = `The drawing failed${site === undefined ? '' : ` at ${site}`}`;
      problem = `${failed}, so the observation is shown instead: ${messageOf(error)}`.slice(0, REPLAY_LIMITS.text);
    }
    return { ...seen, picture: painter.picture(observation), ...(problem && { problem }) };
  };
}
