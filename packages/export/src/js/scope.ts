import type { Buffer, ValueDType } from '@rl/compiler/internal';
import type { TypedArray } from '@rl/tensor';
import { bytesOf } from '@rl/tensor/internal';
import type { ActingGraph } from '../acting-graph.js';
import { CALLS, LIBRARY, type Helper } from './library.js';
import { base64, quote } from './text.js';

/** The names at the top level of a module. Each is declared if it has been asked for. */
export class Scope {
  private readonly helpers = new Set<Helper>();
  private readonly names = new Map<Buffer | string, string>();
  private readonly counts = new Map<string, number>();
  private readonly memory: string[] = [];
  private readonly data: string[] = [];
  private readonly layers: string[] = [];

  constructor(
    private readonly weights: ActingGraph['weights'],
    private readonly options: { readonly skipsZeros: boolean },
  ) {}

  /** Whether a product with this buffer on the right may leave out the zeros on its left. 0 × Infinity is not 0. */
  maySkipZeros({ home }: Buffer): boolean {
    if (!this.options.skipsZeros || home.kind !== 'variable') return false;
    return this.weights[home.index].value.data.every(Number.isFinite);
  }

  /** The name of a new layer, which `prepareLayer` makes of these arguments once the weights are there. */
  layer(operands: readonly (string | number)[]): string {
    const name = `layer${this.layers.length}`;
    this.layers.push(`const ${name} = ${this.helper('prepareLayer')}(${operands.join(', ')});`);
    return name;
  }

  helper(name: Helper): string {
    this.helpers.add(name);
    for (const called of CALLS[name] ?? []) this.helper(called);
    return name;
  }

  /** The name of a buffer's array. A bool is stored as an integer. */
  array(buffer: Buffer, dtype: ValueDType): string {
    const { home } = buffer;
    const key = 'index' in home ? `${home.kind} ${home.index}` : buffer;
    if (!this.names.has(key)) this.names.set(key, this.declare(buffer, dtype));
    return this.names.get(key)!;
  }

  declarations(): string[] {
    const library = Object.entries(LIBRARY).filter(([name]) => this.helpers.has(name as Helper));
    return [
      ...library.flatMap(([, source]) => [source, '']),
      '// Working memory. All policies can share it, since act is synchronous.',
      ...this.memory,
      ...(this.data.length > 0 ? ['', '// Weights and constants, as little-endian bytes.', ...this.data] : []),
      ...this.layers,
    ];
  }

  private declare({ home, size }: Buffer, dtype: ValueDType): string {
    const stem = home.kind === 'variable' ? 'weight' : home.kind === 'temporary' ? 't' : home.kind;
    const count = this.counts.get(stem) ?? 0;
    this.counts.set(stem, count + 1);
    const name = `${stem}${count}`;
    const type = dtype === 'float32' ? 'Float32Array' : 'Int32Array';
    const filled = (data: TypedArray): string => {
      const bytes = bytesOf(dtype === 'float32' ? Float32Array.from(data) : Int32Array.from(data));
      return `const ${name} = new ${type}(${this.helper('decode')}('${base64(bytes)}'));`;
    };
    if (home.kind === 'variable') {
      const { name: label, value } = this.weights[home.index];
      this.data.push(`// ${quote(label)} [${value.shape.join(', ')}]`, filled(value.data));
    } else if (home.kind === 'constant') this.data.push(filled(home.data));
    else this.memory.push(`const ${name} = new ${type}(${size});`);
    return name;
  }
}
