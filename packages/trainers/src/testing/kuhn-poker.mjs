import { categorical, composite, defineGame } from '@rl/envs';

/* Kuhn poker: three cards, one each, an ante of one chip and at most one bet. A move is to pass (p) or to bet (b). */

const CARDS = [0, 1, 2];
/** The bets after which a player moves. */
const TURNS = ['', 'p', 'b', 'pb'];

/** The chips that player 0 has won. */
function winnings({ cards, bets }) {
  const higher = cards[0] > cards[1] ? 1 : -1;
  return { pp: higher, bp: 1, pbp: -1, bb: 2 * higher, pbb: 2 * higher }[bets] ?? 0;
}

export default defineGame({
  observation: composite({ card: categorical(CARDS.length), bets: categorical(TURNS.length + 1) }),
  moves: 2,
  reset(rng) {
    const first = rng.integer(3);
    return { cards: [first, (first + 1 + rng.integer(2)) % 3], bets: '' };
  },
  observe: ({ cards, bets }, player) => ({ card: cards[player], bets: TURNS.indexOf(bets) + 1 }),
  step(state, move) {
    state.bets += 'pb'[move];
    return TURNS.includes(state.bets) ? 'next' : 'end';
  },
  score: (state, player) => (player === 0 ? winnings(state) : -winnings(state)),
});

/**
 * The chips a hand that the best reply wins from a policy, as the mean of both seats. It is 0 at an equilibrium, at least
 * 1/6 for any policy that never samples, and 11/24 for random play.
 *
 * @param betting - From a view to the probability of a bet.
 */
export function exploitability(betting) {
  function bestReply(seat, card, bets, reach) {
    const worth = (other) =>
      seat === 0 ? winnings({ cards: [card, other], bets }) : -winnings({ cards: [other, card], bets });
    if (!TURNS.includes(bets)) return CARDS.reduce((sum, other) => sum + reach[other] * worth(other), 0);
    if (bets.length % 2 === seat)
      return Math.max(...['p', 'b'].map((move) => bestReply(seat, card, bets + move, reach)));
    const bet = CARDS.map((other) => betting({ card: other, bets: TURNS.indexOf(bets) + 1 }));
    const betReach = reach.map((share, other) => share * bet[other]);
    const passReach = reach.map((share, other) => share - betReach[other]);
    return bestReply(seat, card, `${bets}b`, betReach) + bestReply(seat, card, `${bets}p`, passReach);
  }
  const dealt = (card) => CARDS.map((other) => (other === card ? 0 : 1 / 6));
  return (
    [0, 1].flatMap((seat) => CARDS.map((card) => bestReply(seat, card, '', dealt(card)))).reduce((a, b) => a + b) / 2
  );
}
