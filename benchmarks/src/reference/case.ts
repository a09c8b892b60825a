import { ndarray, type DType, type NdArray } from '@rl/tensor';

/** A reference case, as benchmarks/reference/README.md describes it. Nested keys are joined with dots. */
export interface Case<Options = unknown> {
  readonly name: string;
  readonly kind: string;
  readonly options: Options;
  readonly inputs: Record<string, NdArray>;
  readonly params: Record<string, NdArray>;
}

/** What a runner answers, by the keys that the case expects. */
export type Outputs = Record<string, NdArray>;

type StoredArrays = Record<string, { shape: number[]; dtype: DType; data: number[] }>;
type StoredCase = Omit<Case, 'inputs' | 'params'> & { inputs?: StoredArrays; params?: StoredArrays };

function toArrays(stored: StoredArrays = {}): Record<string, NdArray> {
  return Object.fromEntries(
    Object.entries(stored).map(([key, { shape, dtype, data }]) => [key, ndarray(data, { shape, dtype })]),
  );
}

/** Reads a case from the text of its JSON file. */
export function parseCase(text: string): Case {
  const { name, kind, options, inputs, params } = JSON.parse(text) as StoredCase;
  return { name, kind, options, inputs: toArrays(inputs), params: toArrays(params) };
}
