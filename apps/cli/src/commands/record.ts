import { existsSync } from 'node:fs';
import { collector, programPolicy, type Collected, type Collector, type Policy } from '@rl/collectors';
import { minariWriter, playRecorder, type MinariWriter, type MinariWriterOptions } from '@rl/datasets';
import type { EnvDefinition } from '@rl/envs';
import { Rng, sameSpec, UsageError, type TensorDict } from '@rl/tensor';
import { checkCount } from '@rl/tensor/internal';
import type { ScoreOptions } from '@rl/trainers/policy';
import { assignedEnvOptions } from '../assignments.js';
import { interruptible } from '../interrupted.js';
import { isModuleFile, isModulePath, labelOf, loadEnv } from '../load-env.js';
import { checkOutput, writeOutputs } from '../output-file.js';
import { counted, formatCount, formatReturn, report, type JsonFlag } from '../output.js';
import { scriptPolicy } from '../script-policy.js';
import { envOfRun, runIn, type EnvFlags } from './eval.js';

type RecordFlags = JsonFlag & ScoreOptions & EnvFlags & { readonly output: string; readonly best?: boolean };

/** Who plays, and where. */
interface Player extends Disposable {
  readonly env: EnvDefinition;
  readonly policy: Policy & { readonly runtime?: string };
  readonly seed: number;
  readonly labels: Pick<MinariWriterOptions, 'envId' | 'algorithm'>;
}

/** The dataset appears only when it is closed. */
type Writer = Pick<MinariWriter, 'write' | 'steps' | 'close'> & Disposable;

const STEPS_AT_ONCE = 64;
/** An episode is held in memory until it ends, so without a time limit one of this many steps is taken to be endless. */
const ENDLESS_STEPS = 1_000_000;

function checkOneAgent({ agents }: EnvDefinition): void {
  if (agents) throw new UsageError('rl record: a dataset has one reward a step, so it cannot hold many agents.');
}

/** The id by which `rl train` finds the same environment again, if there is one. */
const idOf = (name: string, env: EnvDefinition, options: object): string | undefined =>
  isModulePath(name) || Object.keys(options).length > 0 ? undefined : env.id;

async function runPlayer(directory: string, flags: RecordFlags): Promise<Player> {
  const run = runIn(directory, flags);
  const env = await envOfRun(run, directory, flags);
  checkOneAgent(env);
  const { observation, action, program } = run.policy;
  if (!sameSpec(observation, env.observation) || !sameSpec(action, env.action)) {
    const [trained, given] = [run.policy, env].map((specs) => `${specs.observation} to ${specs.action}`);
    throw new UsageError(`The policy goes from ${trained}, but this environment needs one from ${given}.`);
  }
  const envId = idOf(flags.env ?? run.env!, env, assignedEnvOptions(flags.set, run.settings));
  const policy = programPolicy(program, { action, runtime: flags.runtime });
  const labels = { envId, algorithm: run.config.algorithm };
  return { env, policy, seed: flags.seed ?? run.config.seed, labels, [Symbol.dispose]: () => policy.close() };
}

async function scriptPlayer(path: string, flags: RecordFlags): Promise<Player> {
  const idle = (['best', 'runtime'] as const).find((key) => flags[key] !== undefined);
  if (idle) throw new UsageError(`rl record: --${idle} is for a trained run, but ${path} is a script. Remove it.`);
  if (flags.env === undefined) throw new UsageError(`rl record: name the environment that ${path} plays, with --env.`);
  const { seed = 0 } = flags;
  const options = assignedEnvOptions(flags.set, {});
  const env = await loadEnv(flags.env, options);
  checkOneAgent(env);
  const labels = { envId: idOf(flags.env, env, options), algorithm: labelOf(path) };
  return { ...(await scriptPolicy(path, env, new Rng(seed).split('script'))), seed, labels, [Symbol.dispose]() {} };
}

function npzWriter({ path, observation, action, envId }: MinariWriterOptions): Writer {
  const file = { path, isOwn: () => false, advice: 'A dataset is never overwritten. Choose a new name.' };
  checkOutput(file);
  const recorder = playRecorder({ observation, action, id: envId });
  return {
    get steps() {
      return recorder.steps;
    },
    write(batch) {
      const rows = (batch as TensorDict<Collected>).reshape([-1]);
      for (let row = 0; row < rows.size; row++) {
        const { observation, action, isFirst, next } = rows.slice(row, row + 1).fields;
        if (isFirst.data[0]) recorder.begin(observation);
        const ending = { terminated: next.terminated.data[0] === 1, truncated: next.truncated.data[0] === 1 };
        recorder.step(action, { observation: next.observation, reward: next.reward.data[0], ...ending });
      }
    },
    close: () => writeOutputs([{ ...file, content: recorder.toNpz() }]),
    [Symbol.dispose]() {},
  };
}

/** Writes exactly this many episodes of a collector of one environment, and returns the sum of their rewards. */
async function record(source: Collector, writer: Writer, episodes: number, signal: AbortSignal): Promise<number> {
  let total = 0;
  for await (const batch of source) {
    signal.throwIfAborted();
    const { next, stepCount, episodeId } = batch.fields;
    const last = next.done.data.findIndex((done, row) => done === 1 && episodeId.data[row] === episodes - 1);
    const steps = last < 0 ? batch.size : last + 1;
    if (stepCount.data[0] >= ENDLESS_STEPS) {
      throw new UsageError(
        `An episode is still running after ${formatCount(ENDLESS_STEPS)} steps. Set a lower maxSteps.`,
      );
    }
    writer.write(batch.slice(0, steps, 1));
    total += next.reward.data.subarray(0, steps).reduce((sum, reward) => sum + reward, 0);
    if (last >= 0) break;
  }
  return total;
}

export async function recordCommand(path: string, flags: RecordFlags): Promise<void> {
  const { output } = flags;
  const episodes = checkCount('rl record', '--episodes', flags.episodes);
  const isScript = /\.[cm]?[jt]sx?$/.test(path) && (isModuleFile(path) || !existsSync(path));
  using player = await (isScript ? scriptPlayer : runPlayer)(path, flags);
  const { env, policy, seed, labels } = player;
  await using source = collector({ env, policy, stepsPerEnv: STEPS_AT_ONCE, rng: new Rng(seed).split('evaluation') });
  const result = await interruptible(async (signal) => {
    const options = { path: output, observation: env.observation, action: env.action, ...labels };
    using writer: Writer = /\.npz$/i.test(output) ? npzWriter(options) : await minariWriter(options);
    const returnMean = (await record(source, writer, episodes, signal)) / episodes;
    writer.close();
    return { output, episodes, steps: writer.steps, returnMean, runtime: policy.runtime };
  });
  const counts = `${counted(episodes, 'episode')}, ${counted(result.steps, 'step')}`;
  report(flags, result, () => `${output}: ${counts}, mean return ${formatReturn(result.returnMean)}.`);
}
