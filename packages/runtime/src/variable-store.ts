import * as tf from '@tensorflow/tfjs-core';
import { storageOn, type Device, type Stored, type Target, type ValueType } from '@rl/compiler/internal';
import { UsageError, zeros } from '@rl/tensor';
import { CountingBackend, dataIdOf, onBackend, peek, type DataId } from './internals.js';
import { typeOfTensor } from './trace/recorder.js';

/*
 * A variable that compiled code uses has storage in the target's memory. While compiled code writes it, tfjs sees its
 * data as living on one more backend, and fetches it from there when eager code needs it. So neither side copies
 * anything until the other has really touched the variable.
 */

/** A variable's data, as tfjs knows it. */
class Resident {
  references = 1;
  /** Someone may have kept these values under this id, so the next write needs a new id. */
  wasRead = false;
  constructor(public source: Stored | tf.TypedArray) {}

  values(): tf.TypedArray {
    if (ArrayBuffer.isView(this.source)) return this.source;
    const { data } = zeros(this.source.type.shape, this.source.type.dtype);
    this.source.read(data);
    return data;
  }
}

class ResidentBackend extends CountingBackend<Resident> {
  override readSync(dataId: DataId): tf.TypedArray {
    const resident = dataId as Resident;
    resident.wasRead = true;
    return resident.values();
  }
}

const backend = new ResidentBackend();
const bindings = new WeakMap<tf.Variable, Map<Target | Device, Binding>>();

/** Keeps one variable and its storage on one target in step. All the functions that use the variable share it. */
export class Binding {
  readonly storage: Stored;
  private users = 0;
  /** The data that the storage holds. */
  private current?: DataId;
  /** The data that reads from the storage. */
  private resident?: Resident;

  private constructor(
    readonly variable: tf.Variable,
    private readonly target: Target | Device,
  ) {
    this.storage = storageOn(target, typeOfTensor(variable));
  }

  static acquire(variable: tf.Variable, target: Target | Device): Binding {
    if (!bindings.has(variable)) bindings.set(variable, new Map());
    const byTarget = bindings.get(variable)!;
    if (!byTarget.has(target)) byTarget.set(target, new Binding(variable, target));
    const binding = byTarget.get(target)!;
    binding.users++;
    return binding;
  }

  /** Makes a variable whose only contents are new storage, and acquires that. */
  static unwritten({ shape, dtype }: ValueType, target: Target | Device): Binding {
    const resident = new Resident(new Float32Array(0));
    // A new variable's data is counted by the current backend, and any other would fetch it for that.
    const variable = onBackend('rl-resident', backend, () =>
      tf.tidy(() => tf.variable(backend.tensorOn(resident, shape, dtype), false)),
    );
    try {
      const binding = Binding.acquire(variable, target);
      resident.source = binding.storage;
      binding.current = binding.resident = resident;
      return binding;
    } catch (error) {
      variable.dispose();
      throw error;
    }
  }

  /** Call before each run. */
  prepare(willWrite: boolean): void {
    const { variable, resident } = this;
    if (variable.isDisposed) throw new UsageError(`A compiled function uses the disposed variable ${variable.name}.`);
    if (dataIdOf(variable) !== this.current) {
      this.detach();
      this.storage.write(peek(variable));
      this.current = dataIdOf(variable);
    }
    if (!willWrite || (this.current === resident && resident.references === 1 && !resident.wasRead)) return;
    const fresh = new Resident(this.storage);
    backend.rehome(variable, fresh);
    this.detach();
    this.current = this.resident = fresh;
  }

  /** When its last user has gone the storage is freed, and the variable keeps its value. */
  release(): void {
    if (--this.users > 0) return;
    this.detach();
    this.storage.close();
    bindings.get(this.variable)!.delete(this.target);
  }

  /** Gives whatever still refers to the storage's present contents a copy of them. */
  private detach(): void {
    if (this.resident && this.resident.references > 0) this.resident.source = this.resident.values();
    this.resident = undefined;
  }
}
