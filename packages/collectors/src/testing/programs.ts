import { GraphBuilder } from '@rl/compiler/internal';
import type { Program } from '@rl/compiler';
import { ndarray } from '@rl/tensor';

/**
 * action = w + mean, and `seen` repeats the input `policySteps`. It remembers the sum of those in `recurrentState`.
 * With `writing`, it also changes `w`.
 */
export function sumProgram(rows: number, writing = false): Program {
  const b = new GraphBuilder();
  const [column, scalar] = [[rows, 1], []].map((shape) => ({ shape, dtype: 'float32' }) as const);
  const [policySteps, memory] = [0, 1].map((index) => b.node({ op: 'input', index }, [], column));
  const [w, mean] = [0, 1].map((index) => b.node({ op: 'variable', index }, [], scalar));
  const sum = b.apply('add', w, mean);
  const outputs = [
    b.apply('add', sum, b.fill(0, column.shape, 'float32')),
    policySteps,
    b.apply('add', memory, policySteps),
  ];
  const updates = writing ? [{ variable: 0, node: sum }] : [];
  return {
    format: 'rl.program',
    version: 1,
    inputs: [['policySteps'], ['recurrentState']],
    outputs: [['action'], ['seen'], ['recurrentState']],
    weights: [
      { name: 'w', value: ndarray(1) },
      { name: 'mean', value: ndarray(0) },
    ],
    graph: { inputs: [column, column], variables: [scalar, scalar], nodes: b.nodes, outputs, updates, guards: [] },
  };
}
