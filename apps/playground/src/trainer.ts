// The worker that trains. It makes one run, and the page ends it.
import { builtInEnv } from '@rl/envs';
import { algorithmNamed, train, type LiveRun, type Progress } from '@rl/trainers';
import type { Choice } from './choice.js';
import type { Command, Report } from './messages.js';

const POLICY_EVERY_SECONDS = 0.3;

const report = (message: Report): void => postMessage(message);
let paused: Promise<void> | undefined;
let resume: (() => void) | undefined;
let policySentAt = -Infinity;

function onProgress(progress: Progress, run: LiveRun): Promise<void> | undefined {
  const isDue = paused !== undefined || progress.seconds - policySentAt >= POLICY_EVERY_SECONDS;
  if (isDue) policySentAt = progress.seconds;
  report({ kind: 'progress', progress, program: isDue ? run.policy().program : undefined });
  return paused;
}

async function start({ task, method, seed }: Choice): Promise<void> {
  try {
    const [env, algorithm] = [builtInEnv(task.id as string), algorithmNamed(method.name, method.options)];
    const { summary, policy } = await train({ env, algorithm, seed, ...method.run, onProgress });
    report({ kind: 'done', summary, program: policy.program });
  } catch (error) {
    report({ kind: 'failed', message: error instanceof Error ? error.message : String(error) });
  }
}

addEventListener('message', ({ data: command }: MessageEvent<Command>) => {
  if (command.kind === 'start') void start(command.choice);
  else if (command.kind === 'pause') paused ??= new Promise((resolve) => (resume = resolve));
  else {
    resume?.();
    paused = undefined;
  }
});
