import type * as tf from '@tensorflow/tfjs-core';
import type { NodeId } from '@rl/compiler/internal';
import { UsageError } from '@rl/tensor';
import { calledAt } from '../call-site.js';
import { dataIdOf } from '../internals.js';
import type { Carry, Frame, Handle } from './frame.js';
import { Symbolic, typeOfTensor, type Recorder } from './recorder.js';

interface Entry {
  /** What the variable holds ahead of the scan. */
  readonly before: () => Handle;
  readonly atStart: Symbolic;
  readonly giveBack: () => void;
  /** The body's carry for it, once it has been read or assigned. */
  carry?: NodeId;
}

/** A variable that a scan's body assigns. */
type Carried = Carry & { readonly variable: tf.Variable };

/**
 * The variables while a scan's body is traced. Which ones it assigns is known only afterwards, so each is read as a carry
 * of its own, and those that stay unchanged become fixed inputs in the end.
 */
export class BodyVariables {
  private readonly entries = new Map<tf.Variable, Entry>();
  /** A gradient that is taken around the scan must find its variables outside it, so these keep their contents. */
  private readonly differentiated = new Map<tf.Variable, object>();

  constructor(
    private readonly recorder: Recorder,
    readonly frame: Frame,
  ) {}

  /** From now on the variable holds the value that it has at the start of a step. */
  enter(variable: tf.Variable): void {
    const { recorder, frame } = this;
    if (variable.isDisposed) return;
    if (recorder.scopes.isDifferentiated(variable)) {
      this.differentiated.set(variable, dataIdOf(variable));
      return;
    }
    const before = recorder.contentsOf(variable);
    const atStart = new Symbolic(() => ({
      frame,
      node: (entry.carry ??= frame.declare('variable', typeOfTensor(variable))),
    }));
    const entry: Entry = { before, atStart, giveBack: recorder.lend(variable, atStart) };
    this.entries.set(variable, entry);
  }

  /** Once the body has run: the variables that it assigned. */
  settle(): Carried[] {
    const { recorder, frame } = this;
    for (const [variable, id] of this.differentiated) {
      if (variable.isDisposed || dataIdOf(variable) === id) continue;
      throw new UsageError(
        `scan: the body assigns ${variable.name}, whose gradient is being taken around the scan. Take the gradient ` +
          `inside the body.${calledAt()}`,
      );
    }
    const isAssigned = ([variable, { atStart }]: [tf.Variable, Entry]): boolean =>
      !variable.isDisposed && dataIdOf(variable) !== atStart;
    const carried = [...this.entries].filter(isAssigned).map(([variable, { before, atStart }]) => ({
      variable,
      initial: frame.parent!.resolve(before()),
      carry: atStart.handle().node,
      next: frame.resolve(recorder.handleOf(variable)),
    }));
    for (const pair of this.entries) {
      const [, { before, carry }] = pair;
      if (carry !== undefined && !isAssigned(pair)) frame.fix(carry, frame.parent!.resolve(before()));
    }
    return carried;
  }

  /** Gives each variable what it held ahead of the scan. */
  leave(): void {
    this.entries.forEach(({ giveBack }) => giveBack());
  }
}
