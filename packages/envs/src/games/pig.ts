import { bounded, type BoundedSpec } from '@rl/tensor';
import { pigDrawing, type PigTable } from '../drawings/pig.js';
import { defineGame, type GameDefinition } from './define-game.js';
import type { MoveResult, PlayerCount } from './game-rules.js';

const GOAL = 100;
const ROLL = 0;

interface Table extends PigTable {
  /** How many turns have ended. */
  turns: number;
}

function endTurn(table: Table, player: number): void {
  table.banked[player] += table.atStake;
  table.atStake = 0;
  table.turns++;
}

function describe({ banked, atStake, die, roller }: Table, player: number): string {
  const name = (seat: number): string => (seat === player ? 'You' : `Player ${seat + 1}`);
  const totals = banked.map((points, seat) => `${name(seat)}: ${points}`).join('   ');
  const roll = die === 0 ? [] : [`${name(roller)} rolled a ${die}.`];
  return [`${totals}   Goal: ${GOAL}`, ...roll, `At stake: ${atStake}`].join('\n');
}

/**
 * Pig. A player rolls a die as often as it likes, and then holds, which banks the sum. A 1 loses the sum and ends the
 * turn. Reaching 100 wins at once, and holding needs a point at stake, so a game ends however it is played. One player
 * alone scores −1 for each turn.
 *
 * A player sees its own bank, those of the players after it, and the sum at stake.
 */
export function pig(players: PlayerCount): GameDefinition<BoundedSpec<'float32'>, PlayerCount> {
  return defineGame({
    id: 'Pig-v0',
    players,
    observation: bounded({ shape: [players + 1], low: 0, high: GOAL + 5 }),
    moves: 2,
    maxSteps: 10_000,
    reset: (): Table => ({ banked: Array.from({ length: players }, () => 0), atStake: 0, die: 0, roller: 0, turns: 0 }),
    copy: (table) => ({ ...table, banked: table.banked.slice() }),
    observe({ banked, atStake }, player, out) {
      for (let i = 0; i < players; i++) out[i] = banked[(player + i) % players];
      out[players] = atStake;
      return out;
    },
    isLegal: ({ atStake }, move) => move === ROLL || atStake > 0,
    step(table, move, player, rng): MoveResult {
      if (move === ROLL) {
        table.die = 1 + rng.integer(6);
        table.roller = player;
        table.atStake = table.die === 1 ? 0 : table.atStake + table.die;
        if (table.die > 1 && table.banked[player] + table.atStake < GOAL) return 'again';
      }
      endTurn(table, player);
      if (table.banked[player] < GOAL) return 'next';
      return players === 1 ? 'end' : 'win';
    },
    ...(players === 1 && { score: ({ turns }: Table) => -turns }),
    drawing: pigDrawing(GOAL),
    moveNames: ['roll', 'hold'],
    describe,
  });
}
