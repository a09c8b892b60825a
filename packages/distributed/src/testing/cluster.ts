import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { sumProgram } from '../../../collectors/src/testing/programs.js';
import { connect } from '../connection.js';
import { redisCollector, serveRuns } from '../index.js';
import { keysOf, RUNS } from '../protocol/keys.js';
import { serverAt } from '../server.js';
import { marked } from './sources.mjs';

const cleanUps: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

/** Waits for a value that is not false, null or undefined. */
export async function eventually(find) {
  for (const end = Date.now() + 60_000; Date.now() < end; await sleep(10)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`Never true: ${find}`);
}

/** The line of a log that has this text, once there is one. */
export const lineWith = (log: string[], text: string) => eventually(() => log.find((line) => line.includes(text)));

/** A collector of [2, 4] batches, whose action is w + mean. */
export function learnerOn(url: string, options = {}) {
  const log: string[] = [];
  const usual = { env: marked(), envName: 'marked', envs: 2, stepsPerEnv: 4, program: sumProgram(2), rng: new Rng(0) };
  const batches = redisCollector({ url, ...usual, onMessage: (line) => log.push(line), ...options });
  cleanUps.push(() => batches.close());
  return Object.assign(batches, { lines: log });
}

export function workerOn(url: string, options = {}) {
  const [lines, controller]: [string[], AbortController] = [[], new AbortController()];
  const usual = { envs: { marked: marked() }, runtime: 'wasm', signal: controller.signal } as const;
  const serving = serveRuns({ url, ...usual, onMessage: (line) => lines.push(line), ...options });
  const stop = () => (controller.abort(), serving);
  cleanUps.push(stop);
  return { lines, stop };
}

/** A connection of the test's own, and the keys of the server's one run. */
export async function clientOn(url: string) {
  const redis = await connect(serverAt(url));
  cleanUps.push(() => redis.disconnect());
  return { redis, runKeys: async () => keysOf(await eventually(async () => (await redis.smembers(RUNS))[0])) };
}

/** One plain record for each step of a batch. */
export function rowsOf(batch) {
  const { observation, next, action, streamId, episodeId, stepCount, policyVersion } = batch.fields;
  return Array.from(action.data, (_, i) => ({
    mark: observation.mark.data[i],
    time: observation.time.data[i],
    stream: streamId.data[i],
    /** The environment's steps before this one. */
    count: 6 * episodeId.data[i] + stepCount.data[i],
    version: policyVersion.data[i],
    action: action.data[i],
    reward: next.reward.data[i],
  }));
}

/** The steps of the next batches. */
export async function take(batches, count: number) {
  const rows: ReturnType<typeof rowsOf> = [];
  while (count-- > 0) rows.push(...rowsOf(await batches.nextBatch()));
  return rows;
}

/** How many steps are among the rows more than once. */
export const repeatsIn = (rows) => rows.length - new Set(rows.map(({ mark, time }) => `${mark} ${time}`)).size;
