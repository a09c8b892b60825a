import type { MessagePort } from 'node:worker_threads';

/** The cells through which a helper is directed. It runs when `state` becomes `busy`, and answers in that cell. */
export const CELL = { state: 0, assignment: 1, stage: 2 } as const;
export const STATE = { idle: 0, busy: 1, failed: 2 } as const;
/** In place of a stage: compile the assignment that has come by the port. */
export const LOAD = -1;

/** A helper's `workerData`. Before it signals a failure, it posts the reason. */
export interface Line {
  readonly cells: Int32Array;
  readonly port: MessagePort;
}
