import { availableParallelism } from 'node:os';
import type { CompiledRuntimeName, Program } from '@rl/compiler';
import { builtInEnv, type EnvDefinition } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { gumbel, networkEvaluator } from '@rl/search';
import { refereeFor, selfPlayers, type GameRecord } from '@rl/search/internal';
import { Rng } from '@rl/tensor';
import { Peer, type SearchPeerName } from '../peer.js';
import { median } from '../statistics.js';
import { contestant, takeTurns, type Contestant } from '../timing.js';
import { printHead, printRow } from './table.js';
import { boardNetwork, type BoardNetwork, type NetworkSize } from './board-network.js';

export interface SpeedFlags extends NetworkSize {
  readonly peers: readonly SearchPeerName[];
  readonly simulations: number;
  readonly batches: readonly number[];
  readonly seconds: number;
}

/** One library at one size of batch. */
interface Side {
  readonly name: string;
  readonly batch: number;
  readonly turn: Contestant;
  /** Those that one timed call counts for. */
  readonly simulations: number;
}

const GAME = builtInEnv('ConnectFour-v0');
const OURS = 'rl';
/** As in a run of alphazero: the games that a core plays at once, unless its batch is larger, and its moves in a round. */
const CORE = { games: 32, moves: 1024 };
/** The moves to a position on which the networks must agree. */
const PROBE = [3, 3, 2, 6, 2];

/** The self-play of a run, but without proofs, which would end searches early. */
function selfPlay(
  game: EnvDefinition,
  program: Program,
  { batch, cores, ...settings }: Record<'batch' | 'cores' | 'simulations', number> & { runtime: CompiledRuntimeName },
): { readonly moves: number; round(): Promise<void>; close(): unknown } {
  const perCore = Math.max(CORE.games, batch);
  const steps = Math.ceil(CORE.moves / perCore);
  const usual = { method: gumbel(), openingMoves: 0, discount: 1, lambda: 0.8, rng: new Rng(0).saveState() };
  const workers = cores > 1 ? cores : 0;
  const threads = selfPlayers(game, { ...usual, ...settings, program, steps, proofs: false }, { workers });
  const weights = Object.fromEntries(program.weights.map(({ name, value }) => [name, value]));
  let games = Array.from({ length: cores * perCore }, (_, stream): GameRecord => ({ stream, number: 0, moves: null }));
  return {
    moves: games.length * steps,
    async round() {
      games = (await threads.play({ weights, unit: 1, games })).flatMap((share) => share.games);
    },
    close: () => threads.close(),
  };
}

/** The share of our simulations that need the network. The others end on a finished game, and are not counted. */
async function evaluatedShare(
  network: BoardNetwork,
  simulations: number,
  runtime: CompiledRuntimeName,
): Promise<number> {
  let views = 0;
  const rules = GAME.rules!;
  const observe: typeof rules.observe = (...position) => (views++, rules.observe(...position));
  const counting = { ...GAME, rules: { ...rules, observe } };
  const play = selfPlay(counting, network.program(32), { batch: 32, cores: 1, simulations, runtime });
  await play.round();
  // The first round has more than its share of openings.
  views = 0;
  await play.round();
  play.close();
  // A move also needs a view for the root's evaluation, and one for its record.
  return (views / play.moves - 2) / simulations;
}

/** The priors and the mover's value at `PROBE`. */
function ourEvaluation(network: BoardNetwork): number[] {
  const referee = refereeFor(GAME);
  const rng = new Rng(0);
  const state = referee.begin(rng);
  const player = PROBE.reduce((mover, move) => referee.play(state, move, mover, rng), 0);
  const [logits, values] = [referee.moves, referee.players].map((length) => new Float32Array(length));
  const evaluate = networkEvaluator({ game: GAME, program: network.program(1) });
  evaluate([{ state, player, actionMask: new Uint8Array(referee.moves).fill(1), rng, logits, values }]);
  evaluate.close();
  return [...logits.map(Math.exp), values[player]];
}

/** A peer plays in one process for each core, which share nothing and so never wait for each other. */
async function peerSides(
  name: SearchPeerName,
  copies: Peer[],
  network: BoardNetwork,
  flags: SpeedFlags,
): Promise<Side[]> {
  console.log(`${name}: ${await copies[0].versions()}`);
  const probe = await copies[0].prepare('evaluation', { network: network.sent, moves: PROBE });
  const [ours, theirs] = [ourEvaluation(network), await probe.once<number[]>()];
  if (!ours.every((value, i) => Math.abs(value - theirs[i]) < 1e-5))
    throw new Error(`The network of ${name} gives ${theirs.join(', ')}, but ours gives ${ours.join(', ')}.`);
  const sides: Side[] = [];
  for (const batch of name === 'openspiel' ? [1] : flags.batches) {
    const options = { network: network.sent, simulations: flags.simulations, batch };
    const prepared = await Promise.all(copies.map((copy) => copy.prepare('self_play', options)));
    const turn: Contestant = async (seconds) => {
      const times = await Promise.all(prepared.map((each) => each.turn(seconds)));
      return 1 / times.reduce((calls, time) => calls + 1 / time, 0);
    };
    sides.push({ name, batch, turn, simulations: batch * flags.simulations });
  }
  return sides;
}

function printRates(sides: readonly Side[], times: readonly number[][]): void {
  const format = (rate: number): string => Math.round(rate).toLocaleString('en');
  const rates = sides.map(({ simulations }, i) => times[i].map((seconds) => simulations / seconds));
  printHead(['Library', 'Batch', 'Simulations a second', 'Slowest turn', 'Fastest turn']);
  sides.forEach(({ name, batch }, i) =>
    printRow([name, batch, ...[median(rates[i]), Math.min(...rates[i]), Math.max(...rates[i])].map(format)]),
  );
  const best = (name: string): number => Math.max(...rates.filter((_, i) => sides[i].name === name).map(median));
  for (const name of new Set(sides.map((side) => side.name)))
    if (name !== OURS)
      console.log(`\nAt the best batch of each, ${(best(OURS) / best(name)).toFixed(2)} times ${name}.`);
}

/** Times the self-play of each library in turns, with the same weights, and prints the medians. */
export async function measureSpeed(flags: SpeedFlags): Promise<void> {
  const { simulations } = flags;
  const cores = availableParallelism();
  const runtime = (await useRuntime('auto')).name as CompiledRuntimeName;
  const network = boardNetwork(flags);
  const opened: { close(): unknown }[] = [];
  try {
    const theirs: Side[] = [];
    for (const name of flags.peers) {
      const copies = Array.from({ length: cores }, () => new Peer(name, 1));
      opened.push(...copies);
      theirs.push(...(await peerSides(name, copies, network, flags)));
    }
    const share = await evaluatedShare(network, simulations, runtime);
    const ours = flags.batches.map((batch): Side => {
      const play = selfPlay(GAME, network.program(batch), { batch, cores, simulations, runtime });
      opened.push(play);
      return {
        name: OURS,
        batch,
        turn: contestant({ run: play.round }),
        simulations: share * simulations * play.moves,
      };
    });
    console.log(`Cores: ${cores}. Runtime: ${runtime}. Simulations for a move: ${simulations}.`);
    console.log(`Of ours, only the ${(100 * share).toFixed(1)}% that run the network are counted.\n`);
    const sides = [...ours, ...theirs];
    const turns = sides.map(({ turn }) => turn);
    printRates(sides, await takeTurns(turns, flags.seconds));
  } finally {
    await Promise.all(opened.map((each) => each.close()));
  }
}
