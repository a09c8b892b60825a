// The script of every worker in the sandbox: the one that answers the page, and the helpers that a run starts.
import { randomPolicy, recordReplay } from '@rl/collectors';
import { serveWorker } from '@rl/collectors/worker';
import { Rng, useWebWorkers, type EnvDefinition } from '@rl/envs';
import { exportJs } from '@rl/export';
import type { Command, Request } from '../commands.js';
import type { Report } from '../reports.js';
import { checkGame } from './check.js';
import { openGame } from './open-game.js';
import { Pause } from './pause.js';
import { problemFrom } from './problem.js';
import { unseal } from './sealed-policy.js';

const HELPER = 'helper';
const EPISODE_SECONDS = 2;

function servePage(port: MessagePort): void {
  const report = (message: Report): void => port.postMessage(message);
  const pause = new Pause();
  let opened: Promise<EnvDefinition> | undefined;

  async function answerTo(request: Request): Promise<unknown> {
    if (request.kind === 'export') return exportJs(unseal(request.policy));
    const env = await (opened ??= openGame(request.game));
    if (request.kind === 'check') return checkGame(env);
    if (request.kind === 'episode') {
      const policy = request.policy ? unseal(request.policy) : randomPolicy(env.action);
      return recordReplay({ env, policy, rng: new Rng(request.seed), maxSeconds: EPISODE_SECONDS });
    }
    // Only a run pays for starting TensorFlow.js.
    const { trainGame } = await import('./train.js');
    return trainGame(env, request.settings, pause, (event) => report({ kind: 'event', event }));
  }

  port.onmessage = async ({ data: command }: MessageEvent<Command>) => {
    if (command.kind === 'pause') return pause.begin();
    if (command.kind === 'resume') return pause.end();
    try {
      report({ kind: 'answer', id: command.id, answer: await answerTo(command) });
    } catch (error) {
      report({ kind: 'failure', id: command.id, problem: problemFrom(error) });
    }
  };

  function crash(event: Event, error: unknown): void {
    event.preventDefault();
    report({ kind: 'crash', problem: problemFrom(error) });
  }
  addEventListener('error', (event) => crash(event, event.error ?? event.message));
  addEventListener('unhandledrejection', (event) => crash(event, event.reason));
  useWebWorkers(() => new Worker(location.href, { name: HELPER }));
}

// Where the library throws on a game's behalf, the game's own frame may lie below the usual ten.
Object.assign(Error, { stackTraceLimit: 50 });

if (self.name === HELPER) serveWorker({ openGame });
else addEventListener('message', ({ ports: [port] }) => servePage(port), { once: true });
