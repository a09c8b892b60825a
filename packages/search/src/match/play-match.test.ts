import { describe, expect, it } from '@jest/globals';
import type { GameRules, MoveResult, PlayerCount } from '@rl/envs';
import { categorical } from '@rl/tensor';
import type { Game } from '../game.js';
import { playMatch, randomPlayer, type Contestant } from './play-match.js';

type Pot = { scores: number[]; history: number[] };

const always = (move: number): Contestant => ({ move: () => move });

/** Each player has three turns, and scores its move and a roll of a die in each. */
function rolling(players: PlayerCount, changes: Partial<GameRules<Pot>> = {}): Game {
  const rules: GameRules<Pot> = {
    players,
    observation: categorical(2),
    moves: 3,
    reset: () => ({ scores: Array(players).fill(0), history: [] }),
    observe: () => 0,
    score: ({ scores }, player) => scores[player],
    step({ scores, history }, move, player, rng) {
      scores[player] += move + rng.integer(6);
      return history.push(move) === 3 * players ? 'end' : 'next';
    },
    ...changes,
  };
  return { rules };
}

/** The move 1 ends the game with a result, and the others pass. */
const ending = (players: PlayerCount, result: MoveResult, maxSteps?: number): Game =>
  rolling(players, { score: undefined, maxSteps, step: (_, move) => (move === 1 ? result : 'next') });

describe('playMatch', () => {
  it.each([2, 3, 4] as const)('cancels the luck of openings and dice among %i equal players', async (players) => {
    const result = await playMatch({ game: rolling(players), player: always(0), opponent: always(0), games: 50 });
    expect(result.games).toBe(players * Math.ceil(50 / players));
    expect(result.wins + result.draws + result.losses).toBe(result.games);
    expect(Math.min(result.wins, result.losses)).toBeGreaterThan(0);
    expect(result.evenShare).toBe(1 / players);
    expect(result.share.value).toBeCloseTo(1 / players, 9);
    expect(result.elo.value).toBeCloseTo(0, 6);
    expect(result.scoreMean!.player).toBeCloseTo(result.scoreMean!.opponent, 9);
  });

  it('plays each opening from both seats, and other openings with another seed', async () => {
    const openings = async (seed: number): Promise<string[]> => {
      const seen: string[] = [];
      const noting: Contestant<Pot> = {
        move: ({ history }) => (history.length === 2 && seen.push(history.join('')), 0),
      };
      await playMatch({ game: rolling(2), player: noting, opponent: noting, games: 40, seed });
      return seen;
    };
    const seen = await openings(0);
    expect(seen.filter((_, i) => i % 2 === 0)).toEqual(seen.filter((_, i) => i % 2 === 1));
    expect(new Set(seen).size).toBeGreaterThan(5);
    expect(await openings(0)).toEqual(seen);
    expect(await openings(1)).not.toEqual(seen);
  });

  it('divides the point of a tie, and resets the contestants before each game', async () => {
    let resets = 0;
    const player = { ...always(0), reset: () => void resets++ };
    const result = await playMatch({ game: rolling(3, { score: () => 7 }), player, opponent: player, games: 3 });
    expect(result).toMatchObject({ draws: 3, share: { value: 1 / 3 }, scoreMean: { player: 7, opponent: 7 } });
    expect(resets).toBe(6);
  });

  it('lets each side play the same deal in a game for one', async () => {
    const result = await playMatch({ game: rolling(1), player: always(2), opponent: always(0), games: 9 });
    expect(result).toMatchObject({ games: 9, wins: 9, evenShare: 0.5, share: { value: 1 }, elo: { value: Infinity } });
    // Two of the three moves are the opening's.
    expect(result.scoreMean!.player - result.scoreMean!.opponent).toBeCloseTo(2, 9);
  });

  it.each([
    [2, 'win', { wins: 12 }, 1],
    [3, 'draw', { draws: 12 }, 1 / 3],
    [3, 'loss', { losses: 12 }, 0],
    [1, 'win', { wins: 12 }, 1],
  ] as const)('counts for %i players a %s, and no opening ends a game', async (players, result, counts, share) => {
    const game = ending(players, result, 9);
    const match = await playMatch({ game, player: always(1), opponent: always(0), games: 12 });
    expect(match).toMatchObject({ ...counts, share: { value: expect.closeTo(share) } });
    expect(match.scoreMean).toBeUndefined();
  });

  it("divides the point of one player's loss among the others", async () => {
    const game = ending(3, 'loss');
    const result = await playMatch({ game, player: always(0), opponent: always(1), games: 3 });
    expect(result).toMatchObject({ wins: 3, share: { value: 0.5 } });
  });

  it.each([
    [2, 5, 5],
    [2, undefined, 1000],
    [1, 5, 5],
  ] as const)('leaves unfinished a game of %i with maxSteps %s, after %i moves', async (players, maxSteps, moves) => {
    let made = 0;
    const player: Contestant = { move: () => (made++, 0) };
    const game = { ...ending(players, 'win'), maxSteps };
    const result = await playMatch({ game, player, opponent: always(0), games: 2, openingMoves: 0 });
    expect(result).toMatchObject({ unfinished: 2, draws: 0, share: { value: NaN } });
    expect(made).toBe(2 * moves);
  });

  it('lets a timer stop it, and reports its progress', async () => {
    const controller = new AbortController();
    const game = ending(2, 'win');
    const onProgress = (): void => void setTimeout(() => controller.abort(new Error('enough')));
    const match = { game, player: always(0), opponent: always(0), games: 1e6, onProgress, signal: controller.signal };
    await expect(playMatch(match)).rejects.toThrow('enough');
  });

  it('names the side that makes an illegal move, and a wrong option', async () => {
    const game = rolling(2, { isLegal: (_, move) => move !== 1 });
    const player = randomPlayer({ game });
    await expect(playMatch({ game, player, opponent: always(1) })).rejects.toThrow('the opponent chose the move 1,');
    await expect(playMatch({ game, player: always(3), opponent: player })).rejects.toThrow(
      'the player chose the move 3,',
    );
    await expect(playMatch({ game, player, opponent: player, games: 0 })).rejects.toThrow(/playMatch: games must/);
  });
});
