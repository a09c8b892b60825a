import { create } from '@bufbuild/protobuf';
import type { DType, Shape } from '@rl/tensor';
import { allocate, bytesOf } from '@rl/tensor/internal';
import { AttributeProto_AttributeType, NodeProtoSchema, TensorProto_DataType, TensorProtoSchema } from 'onnx-buf';
import type { NodeProto, TensorProto } from 'onnx-buf';

export const ELEMENT_TYPES: Record<DType, TensorProto_DataType> = {
  float32: TensorProto_DataType.FLOAT,
  float64: TensorProto_DataType.DOUBLE,
  int32: TensorProto_DataType.INT32,
  uint8: TensorProto_DataType.UINT8,
  bool: TensorProto_DataType.BOOL,
};

type Attributes = Readonly<Record<string, number | readonly number[]>>;

/** Collects the nodes and the initializers of an ONNX graph. Each method returns the name of a value. */
export class OnnxWriter {
  readonly nodes: NodeProto[] = [];
  readonly initializers: TensorProto[] = [];
  private readonly names = new Set<string>();
  private readonly small = new Map<string, string>();

  /** A name that no value has yet: `wanted`, if that is free. */
  name(wanted: string): string {
    let name = wanted;
    for (let n = this.names.size; this.names.has(name); n++) name = `${wanted}_${n}`;
    this.names.add(name);
    return name;
  }

  op(opType: string, input: readonly string[], attributes: Attributes = {}, output = this.name(opType)): string {
    const attribute = Object.entries(attributes).map(([name, value]) =>
      typeof value === 'number'
        ? { name, type: AttributeProto_AttributeType.INT, i: BigInt(value) }
        : { name, type: AttributeProto_AttributeType.INTS, ints: value.map(BigInt) },
    );
    this.nodes.push(create(NodeProtoSchema, { opType, name: output, input: [...input], output: [output], attribute }));
    return output;
  }

  cast(x: string, dtype: DType, output?: string): string {
    return this.op('Cast', [x], { to: ELEMENT_TYPES[dtype] }, output);
  }

  array(label: string, values: ArrayLike<number>, shape: Shape, dtype: DType): string {
    const data = allocate(dtype, values.length);
    data.set(values);
    return this.initializer(label, ELEMENT_TYPES[dtype], shape, data);
  }

  scalar(value: number, dtype: DType): string {
    const key = `${dtype} ${Object.is(value, -0) ? '-0' : value}`;
    return this.once(key, () => this.array('constant', [value], [], dtype));
  }

  /** A list of int64, which is how ONNX takes shapes, axes and positions. */
  integers(values: readonly number[]): string {
    const make = (): string =>
      this.initializer('integers', TensorProto_DataType.INT64, [values.length], BigInt64Array.from(values, BigInt));
    return this.once(`[${values}]`, make);
  }

  private once(key: string, make: () => string): string {
    if (!this.small.has(key)) this.small.set(key, make());
    return this.small.get(key)!;
  }

  private initializer(label: string, dataType: TensorProto_DataType, shape: Shape, data: ArrayBufferView): string {
    const [name, rawData] = [this.name(label), bytesOf(data) as Uint8Array<ArrayBuffer>];
    this.initializers.push(create(TensorProtoSchema, { name, dataType, dims: shape.map(BigInt), rawData }));
    return name;
  }
}
