import { randomInt, randomUUID } from 'node:crypto';
import { mean } from '@rl/collectors/internal';
import type { EnvDefinition } from '@rl/envs';
import { gameRules } from '@rl/envs/internal';
import { Rng, UsageError } from '@rl/tensor';
import { checkNumber } from '@rl/tensor/internal';
import { randomReturns } from '@rl/trainers/internal/node';
import { pageHtml, pagePolicy } from '@rl/viewer/internal/node';
import { blameRules } from '../games/run-game.js';
import { labelOf } from '../load-env.js';
import { commandLine } from '../shell.js';
import { Agent } from './agent.js';
import { actionOf, soloSetup } from './controls.js';
import { Episode, playExtremes, type History } from './episode.js';
import { Match, matchSetup } from './match.js';
import type { Opening } from './messages.js';
import { SCRIPT } from './page/main.bundle.js';
import { PAGE_STYLE } from './page/style.js';
import { PlayFile } from './play-file.js';
import type { Calls, Setup } from './protocol.js';
import { RunReader, type Trainer } from './run-reader.js';
import type { Site } from './server.js';
import { Sessions } from './sessions.js';
import { SoloGame } from './solo.js';

/** A run to show, with its environment loaded. */
export interface Watched extends Opening {
  readonly env: EnvDefinition;
  readonly trainer?: Trainer;
}

type Handlers = {
  [Path in keyof Calls]: (
    request: Record<string, unknown>,
  ) => ReturnType<Calls[Path]> | Promise<ReturnType<Calls[Path]>>;
};

const RANDOM_PLAY_MS = 20_000;
const newSeed = (): number => randomInt(2 ** 32);

/** The state of the run. Random play is measured here, unless the run has done so at its end. */
function runCall(
  { env, trainer }: Watched,
  reader: RunReader,
  serverId: string,
  closed: AbortSignal,
): Handlers['/run'] {
  let measuring: Promise<unknown> | undefined;
  let measured: number | undefined;
  return ({ version: known }) => {
    trainer?.ask();
    const version = `${reader.version},${measured}`;
    if (version === known) return { serverId, version };
    const state = reader.state();
    if (state.randomReturn === undefined && !measuring) {
      const signal = AbortSignal.any([closed, AbortSignal.timeout(RANDOM_PLAY_MS)]);
      // A fault of the game shows where the agent plays it, and the curve does without its mark.
      measuring = randomReturns(env, new Rng(0), signal).then(
        (returns) => (measured = mean(returns)),
        () => {},
      );
    }
    return { serverId, version, state: { ...state, randomReturn: state.randomReturn ?? measured } };
  };
}

/** The calls that play the game. */
function gameCalls(watched: Watched, reader: RunReader, setup: Setup) {
  const { env } = watched;
  const agent = new Agent(env, () => reader.policy());
  const episodes = new Sessions<Episode>();
  // Apart from those, so that watching on does not push out the best and the worst.
  const extremes = new Sessions<Episode>();
  const games = new Sessions<SoloGame>();
  const matches = new Sessions<Match>();
  let file: PlayFile | undefined;

  function historyUpTo({ episode, step, isExtreme }: Record<string, unknown>): History {
    if (episode === undefined) return { seed: newSeed(), actions: [] };
    const { seed, actions } = (isExtreme ? extremes : episodes).get(episode);
    const length = checkNumber('A take-over', 'step', step, { min: 0, max: actions.length, integer: true });
    return { seed, actions: actions.slice(0, length) };
  }

  const calls: Omit<Handlers, '/run'> = {
    async '/steps'(request) {
      agent.refresh();
      const id = episodes.find(request.episode)
        ? (request.episode as number)
        : await episodes.add(new Episode(agent, newSeed()));
      const episode = episodes.get(id);
      const steps = await episode.stretch();
      const { stepsPerSecond, isOver: isLast } = episode;
      return { episode: id, stepsPerSecond, steps, isLast, playedBy: agent.name };
    },
    async '/extremes'() {
      agent.refresh();
      const { best, worst, episodes: count } = await playExtremes(agent);
      return {
        best: { episode: await extremes.add(best.episode), replay: best.replay },
        worst: { episode: await extremes.add(worst.episode), replay: worst.replay },
        episodes: count,
        isFinal: reader.isFinished,
        playedBy: agent.name,
      };
    },
    async '/take-over'(request) {
      if (!setup.solo) throw new UsageError('A person cannot play this game alone.');
      const game = await SoloGame.after(env, historyUpTo(request));
      return { game: await games.add(game), ...game.view() };
    },
    async '/act'(request) {
      const game = games.get(request.game);
      await game.act(
        actionOf(env.action, setup.solo!.controls, request.options),
        (file ??= new PlayFile(env, watched)),
      );
      return { game: request.game as number, ...game.view() };
    },
    '/save'({ anew }) {
      const saved = file?.save();
      if (anew === true) file = undefined;
      return { saved };
    },
    async '/match'(request) {
      if (!setup.match) throw new UsageError('A match needs a game of several players from defineGame.');
      const current = reader.policy();
      if (!current) throw new UsageError('The run has no policy to play against yet. Try again in a moment.');
      const match = new Match(env, current, reader.options, request);
      return { match: await matches.add(match), ...(await match.advance()) };
    },
    async '/move'({ match, choice }) {
      return { match: match as number, ...(await matches.get(match).advance(choice)) };
    },
  };

  async function close(): Promise<void> {
    file?.save();
    for (const sessions of [episodes, extremes, games, matches]) await sessions.close();
    agent.close();
  }
  return { calls, close };
}

/** The page of a run, and the calls that it makes. It throws if the environment does not fit the run's policy. */
export function watchSite(watched: Watched): Site & AsyncDisposable {
  const { directory, env, envName, trainer } = watched;
  const reader = new RunReader(directory, env, trainer);
  reader.policy();
  const setup: Setup = {
    serverId: randomUUID(),
    title: env.id ?? labelOf(envName),
    directory,
    command: commandLine(['watch', directory]),
    solo: soloSetup(env),
    match: env.createAgainst && gameRules(env) ? matchSetup(env, reader.options) : undefined,
  };
  const closed = new AbortController();
  const game = gameCalls(watched, reader, setup);
  const calls = new Map<string, (request: Record<string, unknown>) => unknown>();
  calls.set('/run', runCall(watched, reader, setup.serverId, closed.signal));
  // One at a time: an environment gets no call while another is pending, and a policy is not replaced under an episode.
  let queue: Promise<unknown> = Promise.resolve();
  for (const [path, call] of Object.entries(game.calls)) {
    calls.set(path, (request) => {
      const result = queue.then((): unknown => call(request));
      queue = result.catch(() => {});
      return result.catch(blameRules);
    });
  }
  const page = { script: SCRIPT, connects: true };
  return {
    html: pageHtml({ ...page, title: `${setup.title} · rl watch`, style: PAGE_STYLE, data: setup }),
    contentPolicy: pagePolicy(page),
    calls,
    async [Symbol.asyncDispose]() {
      closed.abort();
      await game.close();
    },
  };
}
