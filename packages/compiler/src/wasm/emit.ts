import type { Address, Block, Index, Lanes, LoopFunction, LoopModule, Source, Statement } from '../loops/form.js';
import {
  call,
  encodeModule,
  get,
  i32,
  OP,
  operand,
  set,
  simd,
  tee,
  TYPE,
  type Code,
  type WasmFunction,
} from './encoding.js';

export const LANES = 4;

type Terms = Index['terms'];
type Place = Address & Pick<Lanes, 'bytes'>;

const sizeAt = ({ bytes }: Place): number => (bytes ? 1 : 4);

/** A local that holds `pointer + size·Σ terms`, set up by the loop of its last term. */
interface Cursor {
  readonly local: number;
  readonly start: Code;
  readonly step: number;
}

const lanes = (count: number): number[] => Array.from({ length: count }, (_, lane) => lane);
const bytesOf = (word: number): number[] => lanes(4).map((byte) => (word >>> (8 * byte)) & 255);

/** Translates one function. Engines do not turn `base + i·stride` into a running pointer, so that is done here. */
class FunctionEmitter {
  private readonly parameters: number;
  private locals: number;
  /** By counter, and then by what they point to. */
  private readonly cursors = new Map<number, Map<string, Cursor>>();

  /** @param fromTable - The one parameter is the address of a table of the pointers. */
  constructor(
    private readonly source: LoopFunction,
    private readonly fromTable: boolean,
    private readonly fusedMultiplyAdd: boolean,
  ) {
    this.parameters = fromTable ? 1 : source.pointers;
    this.locals = this.parameters + source.values + source.counters;
  }

  emit(): WasmFunction {
    const body = this.block(this.source.body);
    const { values } = this.source;
    const locals = [
      [values, TYPE.v128],
      [this.locals - this.parameters - values, TYPE.i32],
    ] as const;
    return { parameters: this.parameters, locals, body };
  }

  private value(value: number): number {
    return this.parameters + value;
  }

  private counter(counter: number): number {
    return this.parameters + this.source.values + counter;
  }

  private base(pointer: number, terms: Terms, size: number): Code {
    if (terms.length === 0) return this.fromTable ? [get(0), OP.i32Load, operand(4 * pointer)] : get(pointer);
    const [counter, factor] = terms.at(-1)!;
    const cursors = this.cursors.get(counter)!;
    const key = `${pointer};${terms.join(';')}`;
    if (!cursors.has(key)) {
      cursors.set(key, {
        start: this.base(pointer, terms.slice(0, -1), size),
        local: this.locals++,
        step: size * factor,
      });
    }
    return get(cursors.get(key)!.local);
  }

  private pointerTo(address: Place, extra = 0): Code {
    const [{ pointer, index }, size] = [address, sizeAt(address)];
    return [this.base(pointer, index.terms, size), i32(size * (index.constant + extra)), OP.i32Add];
  }

  /** The address to push, and the instruction's own offset, which can be neither negative nor wrap around. */
  private locate(address: Place, extra = 0): [Code, Code] {
    const [{ constant, terms }, size] = [address.index, sizeAt(address)];
    if (constant + extra < 0 || terms.some(([, factor]) => factor < 0))
      return [this.pointerTo(address, extra), operand(0, size)];
    return [this.base(address.pointer, terms, size), operand(size * (constant + extra), size)];
  }

  private load(from: Lanes): Code {
    return from.bytes ? [this.loadPacked(from), simd('widen8'), simd('widen16')] : this.loadPacked(from);
  }

  /** The elements side by side, from the start of a vector. */
  private loadPacked(from: Lanes): Code {
    const [at, offset] = this.locate(from);
    if (from.stride === 1) return [at, simd(from.bytes ? 'load32Splat' : 'load'), offset];
    return lanes(from.count)
      .slice(1)
      .reduce<Code>(
        (vector, lane) => {
          const [laneAt, laneOffset] = this.locate(from, lane * from.stride);
          return [laneAt, vector, simd(from.bytes ? 'load8Lane' : 'load32Lane'), laneOffset, lane];
        },
        [at, simd(from.bytes ? 'load8Splat' : 'load32Splat'), offset],
      );
  }

  private store(to: Lanes, value: Code): Code {
    const whole = to.stride === 1 && to.count === LANES;
    return lanes(whole ? 1 : to.count).map((lane) => {
      const [at, offset] = this.locate(to, lane * to.stride);
      return whole ? [at, value, simd('store'), offset] : [at, value, simd('store32Lane'), offset, lane];
    });
  }

  private expression(source: Source): Code {
    if (source.op === 'load') return this.load(source.from);
    if (source.op === 'constant') {
      return [simd('constant'), lanes(LANES).map((lane) => bytesOf(source.bits[lane % source.bits.length]))];
    }
    const operands = source.inputs.map((input) => get(this.value(input)));
    const [a, b, c] = operands;
    if ('bits' in source) return [a, i32(source.bits), simd(source.op)];
    switch (source.op) {
      case 'copy':
        return a;
      case 'shuffle':
        return [a, b, simd('shuffle'), source.picks.map((pick) => lanes(4).map((byte) => 4 * pick + byte))];
      case 'select':
        return [b, c, a, simd('bitselect')];
      case 'fma':
        return this.fusedMultiplyAdd
          ? [operands, simd('relaxedMultiplyAdd')]
          : [c, a, b, simd('multiply'), simd('add')];
      case 'intDivide': {
        const divided = (lane: number): Code => [[a, b].map((x) => [x, simd('extractLane'), lane]), OP.i32Divide];
        return [a, lanes(LANES).map((lane) => [divided(lane), simd('replaceLane'), lane])];
      }
      default:
        return [operands, simd(source.op)];
    }
  }

  /** Emits a block, and returns the cursors of `counter` that it turned out to need. */
  private scoped(counter: number, statements: Block): [Code, Cursor[]] {
    this.cursors.set(counter, new Map());
    return [this.block(statements), [...this.cursors.get(counter)!.values()]];
  }

  private statement(statement: Statement): Code {
    switch (statement.kind) {
      case 'define':
      case 'assign':
        return [this.expression(statement.source), set(this.value(statement.value))];
      case 'store':
        return this.store(statement.to, get(this.value(statement.value)));
      case 'call':
        return [statement.pointers.map((address) => this.pointerTo(address)), call(statement.kernel)];
      case 'claim':
      case 'prefetch':
        throw new Error(`WebAssembly has no ${statement.kind}.`);
      case 'repeat': {
        const left = this.counter(statement.counter);
        const [body, cursors] = this.scoped(statement.counter, statement.body);
        return [
          [cursors.map(({ local, start }) => [start, set(local)]), i32(statement.times), set(left)],
          [OP.loop, body, cursors.map(({ local, step }) => [get(local), i32(step), OP.i32Add, set(local)])],
          [get(left), i32(-1), OP.i32Add, tee(left), OP.repeatIf, OP.end],
        ];
      }
      case 'lookup': {
        const row = this.counter(statement.counter);
        const [at, offset] = this.locate(statement.from);
        const [body, cursors] = this.scoped(statement.counter, statement.body);
        return [
          [at, OP.i32Load, offset, tee(row), i32(Math.min(statement.limit, 2 ** 31)), OP.i32LessUnsigned, OP.if],
          cursors.map(({ local, start, step }) => [start, get(row), i32(step), OP.i32Multiply, OP.i32Add, set(local)]),
          [body, OP.else, this.block(statement.otherwise), OP.end],
        ];
      }
    }
  }

  private block(statements: Block): Code {
    return statements.map((statement) => this.statement(statement));
  }
}

/**
 * The loop form as a WebAssembly module with 128-bit SIMD.
 *
 * @param fusedMultiplyAdd - Use relaxed SIMD's multiply-add.
 */
export function emitWasm({ kernels, entry }: LoopModule, fusedMultiplyAdd: boolean): Uint8Array<ArrayBuffer> {
  return encodeModule(
    [...kernels, entry].map((source) => new FunctionEmitter(source, source === entry, fusedMultiplyAdd).emit()),
  );
}
