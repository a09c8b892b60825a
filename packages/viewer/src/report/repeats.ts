import { REPLAY_LIMITS, type PictureCall, type Replay, type ReplayStep } from '@rl/envs/replay';

/* Most of a board is painted alike from step to step, and gzip does not look as far back as one large picture. */

/** A replay in which a number n stands for the next n calls of the picture before, at the same place. */
export interface ShortReplay extends Omit<Replay, 'steps'> {
  readonly steps: readonly (Omit<ReplayStep, 'picture'> & {
    readonly picture: { readonly width: number; readonly height: number; readonly calls: (PictureCall | number)[] };
  })[];
}

function isSame(a: PictureCall, b: PictureCall | undefined): boolean {
  if (a.length !== b?.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

export function withoutRepeats(replay: Replay): ShortReplay {
  const steps = replay.steps.map((step, i) => {
    const before = replay.steps[i - 1]?.picture.calls ?? [];
    const calls: (PictureCall | number)[] = [];
    step.picture.calls.forEach((call, at) => {
      const last = calls.at(-1);
      if (!isSame(call, before[at])) calls.push(call);
      else if (typeof last === 'number') calls[calls.length - 1] = last + 1;
      else calls.push(1);
    });
    return { ...step, picture: { ...step.picture, calls } };
  });
  return { ...replay, steps };
}

export function withRepeats(short: ShortReplay): Replay {
  let before: readonly PictureCall[] = [];
  let total = 0;
  const steps = short.steps.map((step) => {
    const calls: PictureCall[] = [];
    for (const call of step.picture.calls)
      calls.push(...(typeof call === 'number' ? before.slice(calls.length, calls.length + call) : [call]));
    before = calls;
    // A few bytes could stand for any number of calls, and each call takes some characters as JSON.
    if ((total += calls.length) > REPLAY_LIMITS.size / 4) throw new RangeError('The replay is too large.');
    return { ...step, picture: { ...step.picture, calls } };
  });
  return { ...short, steps };
}
