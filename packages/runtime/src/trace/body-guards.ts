import type { Guard, NodeId } from '@rl/compiler/internal';
import type { Carry, Frame } from './frame.js';

const INDEX = { shape: [], dtype: 'int32' } as const;

/**
 * The carries that remember the first guard of a body to fail: its number from 1, or else 0, and then its step in this
 * scan and in each scan between. The loop goes on after a failure, but nothing that it computes is kept.
 */
export function failureCarries(frame: Frame, guards: readonly Guard[], firstStep: number, direction: 1 | -1): Carry[] {
  if (guards.length === 0) return [];
  const b = frame.builder;
  const integer = (value: number): NodeId => b.fill(value, [], 'int32');
  const carried = (initial: number, next: (carry: NodeId) => NodeId): Carry => {
    const carry = frame.declare('variable', INDEX);
    return { initial: frame.parent!.builder.fill(initial, [], 'int32'), carry, next: next(carry) };
  };
  const unless = (failure: NodeId, value: NodeId, kept: NodeId): NodeId =>
    b.select(b.apply('equal', failure, integer(0)), value, kept);
  const ofFirstToFail = (value: (guard: Guard, place: number) => NodeId): NodeId =>
    guards.reduceRight((later, guard, place) => b.select(guard.node, later, value(guard, place)), integer(0));

  const number = ofFirstToFail((_, place) => integer(place + 1));
  const failure = carried(0, (carry) => unless(carry, number, carry));
  const step = carried(firstStep, (carry) => unless(failure.next, b.apply('add', carry, integer(direction)), carry));
  const depth = Math.max(...guards.map(({ steps = [] }) => steps.length));
  const innerSteps = Array.from({ length: depth }, (_, level) => {
    const inner = ofFirstToFail(({ steps }) => steps?.[level] ?? integer(0));
    return carried(0, (carry) => unless(failure.carry, inner, carry));
  });
  return [failure, step, ...innerSteps];
}

/** A body's guards as guards of the frame around it, given the last values of their {@link failureCarries}. */
export function guardsAround(
  { builder: b }: Frame,
  guards: readonly Guard[],
  [failure, ...steps]: readonly NodeId[],
): Guard[] {
  return guards.map((guard, place) => ({
    ...guard,
    node: b.apply('not', b.apply('equal', failure, b.fill(place + 1, [], 'int32'))),
    steps: steps.slice(0, 1 + (guard.steps?.length ?? 0)),
  }));
}
