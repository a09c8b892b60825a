import { receiveMessageOnPort, workerData } from 'node:worker_threads';
import { Share } from '../shards/share.js';
import type { Assignment } from '../shards/team.js';
import type { Target } from '../target.js';
import { openTarget } from '../targets.js';
import { CELL, LOAD, STATE, type Line } from './signals.js';

/* A helper's whole life: it is stopped from outside, and what it throws is reported by the code that imports it. */

const { cells, port } = workerData as Line;
const shares: Share[] = [];

for (;;) {
  while (Atomics.load(cells, CELL.state) === STATE.idle) Atomics.wait(cells, CELL.state, STATE.idle);
  const [assignment, stage] = [cells[CELL.assignment], cells[CELL.stage]];
  if (stage === LOAD) {
    const { runtime, stages, memory } = receiveMessageOnPort(port)!.message as Assignment;
    shares[assignment] = new Share(openTarget(runtime) as Target, stages, memory);
  } else shares[assignment].run(stage);
  Atomics.store(cells, CELL.state, STATE.idle);
  Atomics.notify(cells, CELL.state);
}
