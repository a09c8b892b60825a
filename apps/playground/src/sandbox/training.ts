import * as v from 'valibot';
import { Connection } from './connection.js';
import { RUN_RESULT, type RunEvent } from './reports.js';
import type { Game, RunListener, RunSettings, Training } from './types.js';

/** Far more than a run logs. The page keeps every row, so a game that forges them must not fill its memory. */
const MOST_ROWS = 5000;

/** Trains on a game as `rl train` does, in a sandbox that ends with the run. */
export function startTraining(game: Game, settings: RunSettings, listener: RunListener = {}): Training {
  let rows = 0;
  function onEvent(event: RunEvent): void {
    if (event.kind === 'plan') listener.onPlan?.(event.plan);
    else if (event.kind === 'progress') listener.onProgress?.(event.progress);
    else if (event.kind === 'policy') listener.onPolicy?.(event.policy, event.steps);
    else if (rows++ < MOST_ROWS) listener.onRow?.(event.row);
  }
  const connection = new Connection({ source: game.source, onEvent });
  return {
    result: connection
      .ask({ kind: 'train', game, settings }, (answer) => v.parse(RUN_RESULT, answer))
      .finally(() => connection.close()),
    pause: () => connection.send({ kind: 'pause' }),
    resume: () => connection.send({ kind: 'resume' }),
    stop: () => connection.close(),
  };
}
