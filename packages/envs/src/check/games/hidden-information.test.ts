import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { CONNECT_FOUR, go, neighbours, range, rowGame, smallGame, sum, zeros } from '../../testing/board-games.js';
import { hiddenInformation } from './hidden-information.js';

const flags = (count: number, set: number[]) => range(count).map((i) => Number(set.includes(i)));
const remove = (list: number[], entry: number) => void list.splice(list.indexOf(entry), 1);
const compared = (lead: number) => (lead > 0 ? 'win' : lead < 0 ? 'loss' : 'draw');

/** A generator of the user's own, whose whole state is one number. */
function nextNumber(holder: { seed: number }, count: number): number {
  holder.seed = (holder.seed * 48271 + 11) % 2147483647;
  return holder.seed % count;
}

const kuhnPoker = smallGame(4, {
  moves: 2,
  reset: (rng) => ({ cards: rng.shuffle([0, 1, 2]), bets: [] as number[] }),
  observe: ({ cards, bets }, player) => [cards[player], ...range(3).map((i) => bets[i] ?? -1)],
  step({ cards, bets }, bet, player) {
    const previous = bets.at(-1);
    bets.push(bet);
    if (previous === undefined || bet > previous) return 'next';
    return bet < previous ? 'loss' : compared(cards[player] - cards[1 - player]);
  },
});

/** Four players follow suit with 52 cards. `isOpen` lays all hands on the table. */
function tricks(shuffled: (rng: Rng) => number[], isOpen = false) {
  const suit = (card: number) => card % 4;
  return smallGame(56, {
    players: 4,
    moves: 52,
    reset(rng) {
      const deck = shuffled(rng);
      return { hands: range(4).map((i) => deck.slice(13 * i, 13 * i + 13)), trick: [] as number[], won: zeros(4) };
    },
    observe({ hands, trick }, player) {
      const view = [...zeros(52), ...range(4).map((i) => trick[i] ?? -1)];
      for (const card of hands.flat()) view[card] = -1;
      for (const i of range(isOpen ? 4 : 1)) for (const card of hands[(player + i) % 4]) view[card] = i + 1;
      return view;
    },
    isLegal: ({ hands, trick }, card, player) =>
      hands[player].includes(card) &&
      (suit(card) === suit(trick[0]) || hands[player].every((held) => suit(held) !== suit(trick[0]))),
    step({ hands, trick, won }, card, player) {
      remove(hands[player], card);
      if (trick.push(card) < 4) return 'next';
      const best = Math.max(...trick.filter((played) => suit(played) === suit(trick[0])));
      const winner = (player + 1 + trick.splice(0).indexOf(best)) % 4;
      won[winner]++;
      return sum(won) === 13 ? 'end' : { result: 'next', player: winner };
    },
    score: ({ won }, player) => won[player],
  });
}
const byRng = (rng: Rng) => rng.shuffle(range(52));
function bySeed(rng: Rng): number[] {
  const holder = { seed: rng.integer(2 ** 30) };
  const deck = range(52);
  return range(52).map(() => deck.splice(nextNumber(holder, deck.length), 1)[0]);
}

/** A bid is a count and a face. The last move calls the bid a lie. */
const liarsDice = smallGame(4, {
  moves: 37,
  reset: (rng) => ({ dice: range(6).map(() => rng.integer(6)), bid: -1 }),
  observe: ({ dice, bid }, player) => [...dice.slice(3 * player, 3 * player + 3), bid],
  isLegal: ({ bid }, move) => (move === 36 ? bid >= 0 : move > bid),
  step(state, move) {
    if (move === 36) return state.dice.filter((die) => die === state.bid % 6).length > state.bid / 6 ? 'loss' : 'win';
    state.bid = move;
    return 'next';
  },
});

const rockPaperScissors = smallGame(1, {
  moves: 3,
  reset: () => ({ first: -1 }),
  observe: (_, player) => [player],
  step(state, move, player) {
    if (player === 1) return (['draw', 'win', 'loss'] as const)[(move - state.first + 3) % 3];
    state.first = move;
    return 'next';
  },
});

/** Each player places three boats in a row of turns, and then they shoot. */
const battleship = smallGame(50, {
  moves: 25,
  reset: () => ({ boats: [[], []] as number[][], shots: [zeros(25), zeros(25)] }),
  observe: ({ boats, shots }, player) => [...flags(25, boats[player]), ...shots[player]],
  isLegal: ({ boats, shots }, cell, player) =>
    boats[player].length < 3 ? !boats[player].includes(cell) : shots[player][cell] === 0,
  step({ boats, shots }, cell, player) {
    if (boats[player].length < 3) return boats[player].push(cell) < 3 ? 'again' : 'next';
    shots[player][cell] = boats[1 - player].includes(cell) ? 2 : 1;
    return boats[1 - player].every((boat) => shots[player][boat] === 2) ? 'win' : 'next';
  },
});

const memory = smallGame(12, {
  moves: 12,
  maxSteps: 40,
  reset: (rng) => ({ cards: rng.shuffle(range(12).map((i) => 1 + (i % 6))), up: -1, pairs: [0, 0] }),
  observe: ({ cards, up }) => cards.map((card, i) => (i === up || card === 0 ? card : -1)),
  isLegal: ({ cards, up }, i) => cards[i] !== 0 && i !== up,
  step(state, i, player) {
    const { cards, up, pairs } = state;
    state.up = up < 0 ? i : -1;
    if (up < 0) return 'again';
    if (cards[up] !== cards[i]) return 'next';
    cards[up] = cards[i] = 0;
    pairs[player]++;
    return sum(pairs) === 6 ? 'end' : 'again';
  },
  score: ({ pairs }, player) => pairs[player],
});

/** The mines are laid after the first move, so that it is safe. */
const minesweeper = smallGame(36, {
  players: 1,
  moves: 36,
  reset: () => ({ mines: [] as number[], shown: zeros(36).fill(-1) }),
  observe: ({ shown }) => shown,
  isLegal: ({ shown }, cell) => shown[cell] < 0,
  step({ mines, shown }, cell, _, rng) {
    if (mines.length === 0) mines.push(...rng.shuffle(range(36).filter((other) => other !== cell)).slice(0, 6));
    if (mines.includes(cell)) return 'loss';
    shown[cell] = neighbours(6, cell).filter((next) => mines.includes(next)).length;
    return shown.filter((count) => count < 0).length === 6 ? 'win' : 'next';
  },
});

/** Hands start empty, and each move draws a tile from the open stock into the mover's hand. Move 28 plays none. */
function dominoes(isOpen: boolean) {
  const tiles = range(7).flatMap((high) => range(high + 1).map((low) => [low, high]));
  return smallGame(29, {
    moves: 29,
    reset: () => ({ stock: range(28), hands: [[], []] as number[][], end: 6 }),
    observe({ hands, end }, player) {
      const theirs = flags(28, isOpen ? hands[1 - player] : []);
      return [...flags(28, hands[player]).map((mine, tile) => mine - theirs[tile]), end];
    },
    isLegal: ({ hands, end }, tile, player) =>
      tile === 28 || (hands[player].includes(tile) && tiles[tile].includes(end)),
    step(state, tile, player, rng) {
      const { stock, hands } = state;
      if (tile < 28) remove(hands[player], tile);
      if (tile < 28) state.end = sum(tiles[tile]) - state.end;
      hands[player].push(...stock.splice(rng.integer(stock.length), 1));
      return stock.length > 0 ? 'next' : compared(hands[1 - player].length - hands[player].length);
    },
  });
}

/** 2048 on one row of six. `draw` says where the random numbers come from. */
function merging<S extends object>(begin: (rng: Rng) => S, draw: (state: S, count: number, rng: Rng) => number) {
  const spawn = (state: S & { row: number[] }, rng: Rng) => {
    const free = range(6).filter((cell) => state.row[cell] === 0);
    state.row[free[draw(state, free.length, rng)]] = draw(state, 10, rng) === 0 ? 4 : 2;
    return state;
  };
  return smallGame(6, {
    players: 1,
    moves: 2,
    reset: (rng) => spawn(spawn({ ...begin(rng), row: zeros(6) }, rng), rng),
    observe: ({ row }) => row,
    step(state, move, _, rng) {
      const tiles = (move === 0 ? state.row : state.row.reverse()).filter((tile) => tile > 0);
      for (let i = 0; i < tiles.length; i++) if (tiles[i] === tiles[i + 1]) tiles.splice(i, 2, 2 * tiles[i]);
      if (tiles.length === 6) return 'end';
      state.row = range(6).map((cell) => tiles[move === 0 ? cell : 5 - cell] ?? 0);
      spawn(state, rng);
      return 'next';
    },
    score: ({ row }) => sum(row),
  });
}

/** It keeps the last roll, a log and a random colour, which only a drawing would use. */
const pig = smallGame(3, {
  moves: 2,
  reset: (rng) => ({ banked: [0, 0], held: 0, roll: 0, log: [] as number[], colour: rng.integer(360) }),
  observe: ({ banked, held }, player) => [banked[player], banked[1 - player], held],
  step(state, holds, player, rng) {
    if (holds) state.banked[player] += state.held;
    else state.log.push((state.roll = 1 + rng.integer(6)));
    state.held = holds || state.roll === 1 ? 0 : state.held + state.roll;
    return state.banked[player] >= 20 ? 'win' : state.held > 0 ? 'again' : 'next';
  },
});

/** Two dice, which are shown sorted, move one of two men. On some squares a card moves it on. */
function race(card: (deck: number[], rng: Rng) => number) {
  const roll = (rng: Rng) => [1 + rng.integer(6), 1 + rng.integer(6)];
  return smallGame(6, {
    moves: 2,
    reset: (rng) => ({ men: zeros(4), dice: roll(rng), deck: rng.shuffle(range(8)) }),
    observe: ({ men, dice }, player) => [...range(4).map((i) => men[(2 * player + i) % 4]), ...dice.slice().sort()],
    step(state, move, player, rng) {
      const man = 2 * player + move;
      state.men[man] += sum(state.dice);
      if (state.men[man] % 5 === 0) state.men[man] += card(state.deck, rng);
      state.dice = roll(rng);
      return state.men[man] >= 40 ? 'win' : 'next';
    },
  });
}
const topCard = (deck: number[]) => deck[deck.push(deck.shift()!) - 1];

/** The mover adds a drawn tile to one of two heaps. The bag has four of each of five kinds. */
function tileGame(draw: (bag: number[], rng: Rng) => number) {
  return smallGame(3, {
    moves: 2,
    reset: (rng) => ({ bag: rng.shuffle(range(20).map((i) => 1 + (i % 5))), tile: 1, heaps: [0, 0] }),
    observe: ({ tile, heaps }) => [tile, ...heaps],
    step(state, heap, _, rng) {
      state.heaps[heap] += state.tile;
      if (state.bag.length === 8) return compared(state.heaps[heap] - state.heaps[1 - heap]);
      state.tile = draw(state.bag, rng);
      return 'next';
    },
  });
}
function swapOut(bag: number[], rng: Rng): number {
  const at = rng.integer(bag.length);
  const tile = bag[at];
  bag[at] = bag.at(-1)!;
  bag.pop();
  return tile;
}

/** Nim from random heaps, with a total that it does not show. */
const randomNim = smallGame(4, {
  moves: 4,
  reset(rng) {
    const heaps = range(4).map(() => 1 + Math.floor(rng.uniform() * 5));
    return { heaps, total: sum(heaps), taken: 0 };
  },
  observe: ({ heaps }) => heaps,
  isLegal: ({ heaps }, heap) => heaps[heap] > 0,
  step(state, heap) {
    state.heaps[heap]--;
    return ++state.taken === state.total ? 'win' : 'next';
  },
});

/** No two starts look alike, and the list that isLegal reads is not what the view is made from. */
const rocks = smallGame(50, {
  moves: 50,
  reset(rng) {
    const taken = range(4).map(() => rng.integer(50));
    return { taken, board: flags(50, taken) };
  },
  observe: ({ board }) => board,
  isLegal: ({ taken }, cell) => !taken.includes(cell),
  step({ taken, board }, cell) {
    board[cell] = 1;
    return taken.push(cell) === 8 ? compared(cell - 25) : 'next';
  },
});

/** A right that is lost for good by the first step, as castling is, and which the view leaves out. */
const castling = smallGame(2, {
  moves: 3,
  reset: () => ({ kings: [0, 0], hasMoved: [false, false], turns: 0 }),
  observe: ({ kings }, player) => [kings[player], kings[1 - player]],
  isLegal: ({ hasMoved }, move, player) => move < 2 || !hasMoved[player],
  step(state, move, player) {
    state.kings[player] += [-1, 1, 3][move];
    state.hasMoved[player] = true;
    return state.kings[player] === 5 ? 'win' : ++state.turns === 20 ? 'draw' : 'next';
  },
});

/** A gem that is taken is replaced by the next from the seed. */
const seededBoard = smallGame(20, {
  players: 1,
  moves: 20,
  maxSteps: 10,
  reset(rng) {
    const state = { seed: Math.floor(rng.uniform() * 1e9), points: 0 };
    return Object.assign(state, { gems: range(20).map(() => nextNumber(state, 5)) });
  },
  observe: ({ gems }) => gems,
  step(state, cell) {
    state.points += state.gems.splice(cell, 1, nextNumber(state, 5))[0];
    return 'next';
  },
  score: ({ points }) => points,
});

/** Random play never finds the number. */
const needle = smallGame(1, {
  players: 1,
  moves: 10,
  reset: (rng) => ({ secret: rng.integer(1e9), guess: 0, digits: 0 }),
  observe: ({ digits }) => [digits],
  step(state, digit) {
    state.guess = 10 * state.guess + digit;
    return ++state.digits < 9 ? 'next' : state.guess === state.secret ? 'win' : 'loss';
  },
});

/** A card is laid face down by a move, is shown to nobody, and counts only at the end. Dice are rolled throughout. */
const faceDown = smallGame(2, {
  players: 3,
  moves: 2,
  reset: () => ({ card: 0, die: 0, turns: 0 }),
  observe: ({ die, turns }) => [die, turns],
  step(state, _, __, rng) {
    if (state.turns === 7) state.card = rng.integer(4);
    state.die = rng.integer(6);
    return ++state.turns < 20 ? 'next' : compared(state.card + state.die - 4);
  },
});

test.each([
  ['Kuhn poker', kuhnPoker, 'draw in reset changed state.cards'],
  ['a game of tricks', tricks(byRng), 'state.hands'],
  ['tricks dealt from a seed', tricks(bySeed), /reset makes state\.hands from a seed/],
  ['a wide board that is filled from a kept seed', seededBoard, 'reset makes state.seed from a seed'],
  ["Liar's dice", liarsDice, 'state.dice'],
  ['rock, paper, scissors', rockPaperScissors, /move of player 0 changed state.first .* shown player 1/],
  ['Battleship', battleship, /move of player \d changed state.boats/],
  ['Memory', memory, 'state.cards'],
  ['Minesweeper', minesweeper, 'draw in step changed state.mines'],
  ['dominoes', dominoes(false), 'state.hands'],
  ['2048 with a seed', merging((rng) => ({ seed: rng.integer(1e9) }), nextNumber), 'state.seed'],
  [
    '2048 with a generator',
    merging(
      (rng) => ({ dice: new Rng(rng.integer(1e9)) }),
      ({ dice }, count) => dice.integer(count),
    ),
    'state.dice is a random generator',
  ],
  ['a race with dice and a shuffled deck', race(topCard), 'state.deck'],
  ['tiles from a shuffled bag', tileGame((bag) => bag.pop()!), /state\.bag.*with ppo.*draw from step's rng/],
  ['a number that is never guessed', needle, 'reset draws state.secret and step reads it'],
  ['a card that lies face down among dice', faceDown, 'state.card'],
])('finds the secret of %s', (_, game, evidence) => {
  expect(hiddenInformation(game)).toMatch(evidence);
});

test.each([
  ['Connect Four', rowGame(CONNECT_FOUR)],
  ['Go with ko', go(3)],
  ['a game with castling and a move counter', castling],
  ['Pig', pig],
  [
    '2048',
    merging(
      () => ({}),
      (_, count, rng) => rng.integer(count),
    ),
  ],
  ['a race with dice and cards drawn in step', race((deck, rng) => deck[rng.integer(deck.length)])],
  ['tiles swapped out of an open bag', tileGame(swapOut)],
  ['tiles from a bag that is shuffled for each draw', tileGame((bag, rng) => rng.shuffle(bag).pop()!)],
  ['dominoes with open hands', dominoes(true)],
  ['open hands dealt from a seed', tricks(bySeed, true)],
  ['a board with rocks that are also kept in a list', rocks],
  ['Nim from random heaps', randomNim],
])('finds none in %s', (_, game) => {
  expect(hiddenInformation(game)).toBeUndefined();
});
