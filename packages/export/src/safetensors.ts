import { UsageError } from '@rl/tensor';
import { joinPieces, safetensorsPieces } from '@rl/tensor/internal';
import { checkPolicy, type ExportablePolicy } from './acting-graph.js';

/**
 * Writes a policy's weights as a safetensors file, under their names in the program. Statistics for normalisation are
 * among them. A dense layer's kernel is `[inputs, outputs]`, which is the transpose of PyTorch's weight.
 */
export function exportSafetensors(policy: ExportablePolicy): Uint8Array {
  const { observation, action, program } = checkPolicy('exportSafetensors', policy);
  const arrays = new Map(program.weights.map(({ name, value }) => [name, value]));
  if (arrays.has('__metadata__')) {
    throw new UsageError('exportSafetensors: the format keeps the name "__metadata__" for itself; rename that weight.');
  }
  const metadata = { observation: String(observation), action: String(action) };
  return joinPieces(safetensorsPieces({ arrays, metadata }));
}
