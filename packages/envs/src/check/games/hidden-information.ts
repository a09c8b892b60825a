import { GameProbe, mix, type CheckedGame } from './game-probe.js';
import { unlessThrown } from './outside-state.js';
import { Playthrough, RESET } from './playthrough.js';
import { differingParts, nameParts, propertyPath, stateParts } from './state-parts.js';
import { findDeparture, transcribe, type Transcript } from './transcript.js';
import { followTwin, positionAfter, type Change, type Secret } from './twin-games.js';
import { isConsulted, keptGenerator, seededSecret } from './unseen-draws.js';

/** As many games as the work allows, each up to so many moves, with so many changes of each sort. */
const EFFORT = { games: 200, moves: 300, changes: 16, starts: 256, studiedStarts: 24, work: 120_000 };
/** With fewer pairs of starts that look alike, twins may not show what a seed has dealt. */
const ENOUGH_LOOKALIKES = 8;

const FIX = {
  draw:
    'Learn the game with ppo, which sees only what observe shows. If no player knows it yet, as with a shuffled deck, ' +
    "draw from step's rng when the time comes; if every player knows it, show it in observe.",
  move: 'Learn the game with ppo, which sees only what observe shows. If the move is no secret, show it in observe.',
};

const refusal = (evidence: string, fix = FIX.draw): string =>
  `The game hides something from a player, and search would see it: ${evidence}. ${fix}`;

/** Some changes to the draws of `reset`, some to those of `step`, and some to the moves. */
function changesTo(transcript: Transcript): Change[] {
  const { probe, turns } = transcript;
  const { rng } = probe;
  const some = <T>(list: T[]): T[] => rng.shuffle(list).slice(0, EFFORT.changes);
  const draws = (turn: number, count: number): Change[] =>
    Array.from({ length: Math.min(count, EFFORT.changes) }, () => ({
      kind: 'draw',
      turn,
      draw: rng.integer(count),
      flip: rng.bits(),
    }));
  const changes = [...draws(RESET, transcript.draws), ...some(turns.flatMap((turn, at) => draws(at, turn.draws)))];
  if (probe.referee.players === 1) return changes;
  // The first moves are always tried, since that is where pieces are set up in secret.
  const chosen = new Set([0, 1, ...some([...turns.keys()])]);
  const game = positionAfter(transcript, 0);
  for (const [turn, { move }] of turns.entries()) {
    const other = chosen.has(turn) ? game.randomMove() : move;
    if (other !== move) changes.push({ kind: 'move', turn, move: other });
    game.play(move);
  }
  return changes;
}

/** The paths at which a game and its twin differ after `count` moves. */
function difference(transcript: Transcript, count: number, change: Change): string[] {
  const [own, twin] = [undefined, change].map((line) => stateParts(positionAfter(transcript, count, line).state));
  transcript.probe.work += own.size / 4;
  return differingParts(own, twin);
}

function describeSecret(transcript: Transcript, change: Change, { turn, player }: Secret): string {
  const parts = nameParts(difference(transcript, turn, change)) || 'the state';
  const cause =
    change.kind === 'move'
      ? `another move of player ${transcript.turns[change.turn].player}`
      : `another random draw in ${change.turn === RESET ? 'reset' : 'step'}`;
  const evidence = `${cause} changed ${parts} and how the game went on, but nothing that observe had shown player ${player}`;
  return refusal(evidence, change.kind === 'move' ? FIX.move : FIX.draw);
}

/** For each seed, another with which the first player sees the same start. */
function lookalikeStarts(probe: GameProbe): Map<number, number> {
  const latest = new Map<number, number>();
  const lookalikes = new Map<number, number>();
  for (let seed = 0; seed < EFFORT.starts; seed++) {
    const game = new Playthrough(probe, seed);
    if (game.draws === 0) break;
    const seen = mix(game.observe(), game.markLegal());
    if (latest.has(seen)) lookalikes.set(latest.get(seen)!, seed);
    latest.set(seen, seed);
  }
  return lookalikes;
}

/** The search for a secret in one game's rules. */
class SecretFinder {
  private readonly lookalikes: Map<number, number>;
  /** The properties that draws in `reset` have changed, and whether anything ever came of that. */
  private readonly drawn = new Map<string, boolean>();
  private games = 0;

  constructor(private readonly probe: GameProbe) {
    this.lookalikes = lookalikeStarts(probe);
  }

  find(): string | undefined {
    const { probe } = this;
    const generator = keptGenerator(probe);
    if (generator) return refusal(`${generator} is a random generator, which foretells its draws`);
    const limit = probe.work + EFFORT.work;
    const first = [...this.lookalikes.keys()].slice(0, ENOUGH_LOOKALIKES);
    for (const seed of new Set([...first, ...Array(EFFORT.games).keys()])) {
      if (probe.work > limit) break;
      const secret = unlessThrown(() => this.inGame(transcribe(new Playthrough(probe, seed), EFFORT.moves)));
      if (secret) return secret;
    }
    const unseen = [...this.drawn].find(([path, hasShown]) => !hasShown && isConsulted(probe, path));
    return unseen && refusal(`reset draws ${unseen[0]} and step reads it, but observe never shows it`);
  }

  private inGame(transcript: Transcript): string | undefined {
    const { lookalikes, drawn } = this;
    const { seed, mayBeSeeded } = transcript;
    const isStudied = this.games++ < EFFORT.studiedStarts;
    // Twins mean nothing in a game that does not repeat itself, and checkGame says why it does not.
    const repeats = (): boolean => !findDeparture(transcript, { skipsObserve: ({ turn }) => turn % 2 === 0 });
    const changes = changesTo(transcript);
    if (lookalikes.has(seed)) changes.push({ kind: 'start', turn: RESET, seed: lookalikes.get(seed)! });
    for (const change of changes) {
      const verdict = followTwin(transcript, change);
      if (verdict.kind === 'secret' && repeats()) return describeSecret(transcript, change, verdict);
      if (change.turn !== RESET || !isStudied) continue;
      for (const path of new Set(difference(transcript, 0, change).map(propertyPath)))
        drawn.set(path, drawn.get(path) || verdict.kind !== 'silent');
    }
    if (!mayBeSeeded || !isStudied || lookalikes.size >= ENOUGH_LOOKALIKES || !repeats()) return undefined;
    const part = seededSecret(transcript);
    return (
      part &&
      refusal(`reset makes ${propertyPath(part)} from a seed, and it changes the game, but observe does not show it`)
    );
  }
}

/**
 * Why search, which reads the whole state, would know more than the player whose turn it is: the evidence and the fix.
 * Undefined if random games show no such thing. It is for rules that pass `checkGame`, and says nothing of others.
 *
 * A random game is played again with one draw or one move changed. If a player has seen the same on all its turns, and
 * the games then part in a way that later draws do not explain, the state held something that the player could not know.
 */
export function hiddenInformation(game: CheckedGame): string | undefined {
  const probe = new GameProbe(game);
  return unlessThrown(() => new SecretFinder(probe).find());
}
