// Loaded with --import: at its exit, the process writes its peak resident memory, in KiB, to the file RL_PEAK_MEMORY.
import { writeFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const file = process.env.RL_PEAK_MEMORY;
if (isMainThread && file) process.on('exit', () => writeFileSync(file, String(process.resourceUsage().maxRSS)));
