import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { InStep } from '@rl/collectors/internal';
import { transport } from '@rl/envs/internal';
import type { NdArray, TensorDict, TypedArray } from '@rl/tensor';
import { cloneArray, messageOf } from '@rl/tensor/internal';
import type { Redis } from 'ioredis';
import { connect, isRefusal, RETRY_MS } from '../connection.js';
import { unpackArrays } from '../protocol/arrays.js';
import type { RunKeys } from '../protocol/keys.js';
import type { Fields } from '../protocol/message.js';
import type { Server } from '../server.js';
import type { Assignment } from './assignment.js';

const WAIT_SECONDS = 10;
const ACTOR_NUMBERS = 2 ** 48 - 1;

/** Tokens make actors wait their turn. This is what bounds the stream, and keeps a run that has ended from coming back. */
const PUSH = `
  if redis.call('EXISTS', KEYS[1]) == 0 or redis.call('XLEN', KEYS[1]) >= tonumber(ARGV[1]) then return false end
  return redis.call('XADD', KEYS[1], '*', unpack(ARGV, 2))`;

/** Where an actor works, and for how long. */
export interface Post {
  readonly server: Server;
  readonly keys: RunKeys;
  readonly signal: AbortSignal;
  /** Tells both the worker's log and the learner's. */
  readonly tell: (message: string) => void;
}

/** One set of environments. They step on a thread of their own, so that a slow one never holds up the connections. */
class Actor {
  private readonly number = randomInt(ACTOR_NUMBERS);
  private readonly source: InStep<unknown>;
  private readonly weights: Record<string, NdArray>;
  /** Not a number until the first snapshot has come. */
  private readonly version = Float64Array.of(NaN);
  /** What a snapshot fills. */
  private readonly arrays: readonly TypedArray[];
  private complaint?: string;

  constructor(
    private readonly redis: Redis,
    private readonly assignment: Assignment,
    private readonly post: Post,
  ) {
    const { collecting } = assignment;
    const named = collecting.program?.weights.map(({ name, value }) => [name, cloneArray(value)] as const) ?? [];
    this.weights = Object.fromEntries(named);
    this.arrays = [this.version, ...named.map(([, { data }]) => data)];
    this.source = new InStep({ ...collecting, rng: collecting.rng.split('actor', this.number) }, transport);
  }

  async run(): Promise<never> {
    const { source, assignment } = this;
    await source.ready;
    let batch: TensorDict<unknown> | undefined;
    for (let sequence = 0; ; sequence++) {
      // The learner's count is the clock of the warm-up and of any schedule.
      const start = (source.steps = await this.catchUp());
      batch = await source.nextBatch(batch);
      const episodes = source.takeEpisodes().map((episode) => ({ ...episode, endStep: episode.endStep - start }));
      const head = { actor: this.number, sequence, policyVersion: this.version[0], episodes };
      await this.send(assignment.codec.encode(head, assignment.format.arraysOf(batch)));
    }
  }

  close(): Promise<void> {
    return this.source.close();
  }

  /** Adopts the latest weights. Returns the learner's count of steps. */
  private async catchUp(): Promise<number> {
    const { redis, post } = this;
    const progress = await this.insist(() => redis.get(post.keys.progress));
    const [, version, steps] = /^(\d{1,15}) (\d{1,15})$/.exec(progress) ?? [];
    if (steps === undefined) throw new Error("The run's progress is damaged.");
    if (Number(version) === this.version[0]) return Number(steps);
    const snapshot = await this.insist(() => redis.getBuffer(post.keys.weights));
    try {
      unpackArrays(snapshot, this.arrays);
    } catch (error) {
      throw new Error(`The snapshot of the weights is damaged: ${messageOf(error)}.`);
    }
    this.source.setWeights(this.weights);
    return Number(steps);
  }

  /** A message whose fate is unknown is sent again, and the learner keeps only the first. */
  private send(fields: Fields): Promise<unknown> {
    const { redis, post, assignment } = this;
    return this.insist(async () => {
      while (!(await redis.blpop(post.keys.room, WAIT_SECONDS)));
      return redis.eval(PUSH, 1, post.keys.batches, assignment.queueLength, ...fields);
    });
  }

  /** Tries until there is an answer, through any absence of the server or of the run's keys. */
  private async insist<T>(attempt: () => Promise<T | null>): Promise<T> {
    const { server, signal, tell } = this.post;
    for (;;) {
      try {
        const answer = await attempt();
        if (answer !== null) return answer;
      } catch (error) {
        const why = server.explain(error);
        if (isRefusal(error) && why !== this.complaint) tell(`was refused by the server: ${(this.complaint = why)}`);
      }
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}

/** Collects for a run until the signal comes. It rejects if its environments or its policy fail. */
export async function runActor(assignment: Assignment, post: Post): Promise<void> {
  const redis = await connect(post.server);
  let actor: Actor | undefined;
  const close = async (): Promise<void> => {
    redis.disconnect();
    await actor?.close();
  };
  post.signal.addEventListener('abort', close);
  try {
    post.signal.throwIfAborted();
    await (actor = new Actor(redis, assignment, post)).run();
  } catch (error) {
    if (!post.signal.aborted) throw error;
  } finally {
    post.signal.removeEventListener('abort', close);
    await close();
  }
}
