// Writes rows that can be checked from their own contents: in a worker to shared memory, in a process to a folder.
import { writeSync } from 'node:fs';
import { isMainThread, workerData } from 'node:worker_threads';
import { ndarray, Rng, TensorDict } from '@rl/tensor';
import { joinMemory, replayBuffer } from '../../dist/index.js';
import { onDisk } from '../../dist/node.js';

function rows(stream, first, count, width) {
  const steps = Float64Array.from({ length: count }, (_, i) => first + i);
  const data = new Int32Array(count * width);
  steps.forEach((step, row) => data.fill(stream * 1e6 + step, row * width, (row + 1) * width));
  const observation = { shape: [count, width], dtype: 'int32', data };
  return new TensorDict({ streamId: ndarray(steps.map(() => stream)), stepCount: ndarray(steps), observation }, [
    count,
  ]);
}

if (isMainThread) {
  const options = JSON.parse(process.argv[2]);
  const buffer = replayBuffer({ storage: onDisk(options), rng: new Rng(0) });
  for (let written = 0; written < 1e6; written += 30) {
    buffer.extend(rows(0, written, 30, 4000));
    if (written !== 90) continue;
    buffer.flush();
    writeSync(1, String(written + 30));
  }
} else {
  const buffer = replayBuffer({ storage: joinMemory(workerData.rows), rng: new Rng(0) });
  for (let written = 0; written < workerData.count; written += 5)
    buffer.extend(rows(workerData.stream, written, 5, 500));
}
