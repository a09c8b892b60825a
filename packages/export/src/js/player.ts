import type { NodeId } from '@rl/compiler/internal';
import type { trainedGame } from '@rl/search/internal';
import { PLAYER_SOURCE } from '@rl/search/internal/player-source';
import { leafSpecs } from '@rl/tensor/internal';
import type { ActingGraph } from '../acting-graph.js';
import { ARRAY_TYPES, wrap, writeRecord } from './records.js';
import { indent } from './text.js';

/* What the module of a game's policy adds. The player itself comes from @rl/search. */

export type ExportedGame = NonNullable<ReturnType<typeof trainedGame>>;

/** How a module runs its network. */
export interface NetworkCode {
  /** The statements that run it on `observation`. */
  readonly run: readonly string[];
  /** The array that then holds a node's value. */
  output(node: NodeId): string;
}

function writeNetwork({ search }: ActingGraph, { run, output }: NetworkCode): string[] {
  if (!search) return ['createPolicy,'];
  const entries = [
    `discount: ${search.discount},`,
    `unit: ${search.unit},`,
    `logits: ${output(search.logits)},`,
    `values: ${output(search.values)},`,
    'evaluate(observation) {',
    ...indent(run),
    '},',
  ];
  return ['network: {', ...indent(entries), '},'];
}

export function writeCreatePlayer(game: ExportedGame, acting: ActingGraph, network: NetworkCode): string[] {
  const leaves = leafSpecs(game.view, ['view']).map(([path, spec]) => ({ path, spec }));
  const out = writeRecord(leaves, {
    leaf: ({ spec }) => `new ${ARRAY_TYPES[spec.dtype]}(${spec.size})`,
    separator: ',',
  });
  const entries = [
    `moves: ${game.moves},`,
    ...(game.players === undefined ? [] : [`players: ${game.players},`]),
    ...wrap('out: ', out, ','),
    'defaultSeed: Math.floor(Math.random() * 2 ** 53),',
    ...writeNetwork(acting, network),
  ];
  const body = ['const exported = {', ...indent(entries), '};', 'return exportedPlayer(exported, rules, options);'];
  return ['export function createPlayer(rules, options) {', ...indent(body), '}'];
}

/** The player and its search, in a scope of their own, which a bundler drops if `createPlayer` is not used. */
export const PLAYER_LINES: readonly string[] = [
  '// The player and its tree search.',
  'const exportedPlayer = /* @__PURE__ */ (() => {',
  PLAYER_SOURCE,
  '})();',
];
