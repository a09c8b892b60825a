import { checkProgram } from '@rl/compiler';
import { decodeState, encodeState, parseOptions, schema, specFromState, specToState, type State } from '@rl/tensor';
import type { TrainedPolicy } from '@rl/trainers';
import type { SealedPolicy } from '../types.js';

const { count, custom, optional, positive, record } = schema;
const STATE = custom<State>((value) => typeof value === 'object' && value !== null, 'a record');

/** The exporter writes `players` and `search` into its module as they are, so they must be numbers. */
const FIELDS = {
  observation: STATE,
  action: STATE,
  program: STATE,
  predictions: optional(STATE),
  players: optional(count),
  search: optional(record({ discount: positive, unit: positive })),
  transforms: optional(STATE),
};

/** A policy as the bytes of a state file. */
export function seal(policy: TrainedPolicy): SealedPolicy {
  const { program, predictions, players, search, transforms } = policy;
  const bytes = encodeState({
    observation: specToState(policy.observation),
    action: specToState(policy.action),
    program,
    ...(predictions && { predictions }),
    ...(players && { players }),
    ...(search && { search: { ...search } }),
    ...(transforms && { transforms }),
  });
  return bytes as SealedPolicy;
}

/** The inverse of {@link seal}. A game may have forged the bytes, so whatever is not a policy is refused. */
export function unseal(bytes: SealedPolicy): TrainedPolicy {
  const fields = parseOptions('The policy', FIELDS, decodeState(bytes, 'The policy'));
  return {
    ...fields,
    observation: specFromState(fields.observation),
    action: specFromState(fields.action),
    program: checkProgram(fields.program),
    predictions: fields.predictions && checkProgram(fields.predictions),
  };
}
