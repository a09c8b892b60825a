import { KEYS, type Fields, type NdArray, type Spec } from '@rl/tensor';
import { observationWriter } from '../batch/observation-writer.js';
import { bufferFor } from '../defined-env.js';
import { mapGroups, type AgentGroups } from './groups.js';
import type { Roster } from './roster.js';

/** An entry of the option `observe`. */
export type Observer = (state: object, ...more: unknown[]) => unknown;

interface Views {
  readonly agents: AgentGroups;
  readonly state?: Spec;
  readonly observe: Readonly<Record<string, Observer>>;
}

/** What an absent agent sees: the allowed values that are closest to zero, and a mask that forbids nothing. */
function blank(spec: Spec, isMask = false): unknown {
  if (spec.kind !== 'composite') return isMask ? spec.zeros().data.fill(1) : spec.project(spec.zeros()).data;
  const entries = Object.entries(spec.entries);
  return Object.fromEntries(entries.map(([key, entry]) => [key, blank(entry, isMask || key === KEYS.actionMask)]));
}

/** Asks each agent what it sees, and stacks the answers in arrays of its own. */
export function jointObserver(
  { agents, state: global, observe }: Views,
  roster?: Roster,
): (state: object) => Record<string, unknown> {
  const joint: Record<string, unknown> = mapGroups(agents, ({ observation, count }) => observation.zeros([count]));
  const views = Object.entries(agents).flatMap(([name, { observation, count }]) => {
    const shown = roster?.shown[name];
    const absent = shown && blank(observation);
    return Array.from({ length: count }, (_, agent) => {
      const key = [KEYS.observation, name, String(agent)];
      const writer = observationWriter(observation, joint[name] as NdArray | Fields, key);
      return { agent, writer, shown, absent, see: observe[name], out: bufferFor(observation) };
    });
  });
  const out = global && bufferFor(global);
  if (roster) joint[KEYS.agentPresent] = roster.present;
  return (state) => {
    roster?.afterChange(state);
    for (let i = 0; i < views.length; i++) {
      const { agent, writer, shown, absent, see, out } = views[i];
      writer.write(shown?.[agent] === 0 ? absent : see(state, agent, out), agent);
    }
    if (global) joint[KEYS.state] = observe[KEYS.state](state, out);
    return joint;
  };
}
