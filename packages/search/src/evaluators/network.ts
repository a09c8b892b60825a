import { loadProgram, type CompiledRuntimeName, type LoadedProgram, type Program } from '@rl/compiler';
import { blankInputs, graphOf } from '@rl/compiler/internal';
import { checkedLater, observationWriter } from '@rl/envs/internal';
import { KEYS, option, parseOptions, UsageError, zeros, type Fields } from '@rl/tensor';
import { treeFrom } from '@rl/tensor/internal';
import type { Evaluator, Leaf } from '../core/evaluator.js';
import { GAME, refereeFor, type Game } from '../game.js';

/** Options of {@link networkEvaluator}. */
export interface NetworkEvaluatorOptions {
  readonly game: Game;
  /**
   * From the game's `observation` to `logits`, `[rows, moves]`, and `values`, `[rows, players]`: the mover's, and then
   * those of the players after it. The `program` of a policy that was trained with search is one, for a single row.
   */
  readonly program: Program;
  /** Default `auto`, the fastest that works. */
  readonly runtime?: CompiledRuntimeName | 'auto';
}

/** An evaluator that runs a program. */
export type NetworkEvaluator<S = object> = Evaluator<S> & Pick<LoadedProgram, 'setWeights' | 'close'> & Disposable;

const OPTIONS = { game: GAME, program: checkedLater<Program>(), runtime: option(checkedLater<'auto'>(), 'auto') };

/** Evaluates leaves by a network, as many at a time as its program has rows. It needs no TensorFlow.js. */
export function networkEvaluator<S extends object = object>(options: NetworkEvaluatorOptions): NetworkEvaluator<S> {
  const { game, program, runtime } = parseOptions('networkEvaluator', OPTIONS, options);
  const referee = refereeFor<S>(game);
  const { moves, players } = referee;
  const graph = graphOf(program);
  const outputs = graph.outputs.map((id) => zeros(graph.nodes[id].shape, graph.nodes[id].dtype));
  const output = treeFrom(outputs.map((array, i) => [program.outputs[i], array])) as Fields;
  const { logits, values } = output as Partial<Record<string, (typeof outputs)[number]>>;
  const rows = logits?.shape[0] ?? 0;
  if (logits?.data.length !== rows * moves || values?.data.length !== rows * players) {
    const wanted = `logits for ${moves} moves and values for ${players} players`;
    throw new UsageError(`networkEvaluator: the program must give ${wanted}, as that of an alphazero run does.`);
  }
  const view = game.rules!.observation.zeros([rows]);
  const actionMask = zeros([rows, moves], 'bool');
  const writer = observationWriter(game.rules!.observation, view, [KEYS.observation, 'view']);
  const blank = treeFrom(blankInputs(graph).map((array, i) => [program.inputs[i], array])) as Fields;
  const loaded = loadProgram(program, { runtime });
  const run = loaded.bind({ ...blank, observation: { view, actionMask } }, output);
  // A spare row needs a legal move too.
  actionMask.data.fill(1);

  const write = ({ state, player, actionMask: mask }: Leaf<S>, row: number): void => {
    writer.write(referee.observe(state, player), row);
    for (let move = 0; move < moves; move++) actionMask.data[row * moves + move] = mask[move];
  };
  const read = (leaf: Leaf<S>, row: number): void => {
    for (let move = 0; move < moves; move++) leaf.logits[move] = logits.data[row * moves + move];
    for (let i = 0; i < players; i++) leaf.values[(leaf.player + i) % players] = values.data[row * players + i];
  };
  const evaluate: Evaluator<S> = (leaves) => {
    for (let start = 0; start < leaves.length; start += rows) {
      const count = Math.min(rows, leaves.length - start);
      for (let row = 0; row < count; row++) write(leaves[start + row], row);
      run();
      for (let row = 0; row < count; row++) read(leaves[start + row], row);
    }
  };
  return Object.assign(evaluate, {
    rows,
    setWeights: loaded.setWeights,
    close: loaded.close,
    [Symbol.dispose]: loaded.close,
  });
}
