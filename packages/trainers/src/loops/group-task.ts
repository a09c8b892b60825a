import * as tf from '@tensorflow/tfjs-core';
import { gameRules } from '@rl/envs/internal';
import {
  asNetwork,
  categoricalActor,
  compositeActor,
  compositeActorOutputs,
  ensemble,
  hybridActor,
  hybridCritic,
  normalActor,
  orthogonal,
} from '@rl/nn';
import {
  defineModule,
  newVariable,
  targetNetwork,
  variablesOf,
  type Module,
  type Network,
  type NetworkInput,
  type Variables,
} from '@rl/nn';
import { variablesAreFrozen } from '@rl/runtime/internal';
import { actionKind, parseOptions, UsageError } from '@rl/tensor';
import type { Agents } from '../agents/agents.js';
import { globalStateSpec } from '../agents/central.js';
import { groupNetwork } from '../agents/group-network.js';
import type { Group } from '../agents/group.js';
import type { AnyDefinition } from '../algorithm/define.js';
import { PART_SCHEMAS, type LearnerParts, type NamedUpdates, type OffPolicyParts } from '../algorithm/parts.js';
import type { Task } from '../algorithm/task.js';
import { including } from '../model/feature-extractor.js';
import { detachable, type Memory } from '../model/memory.js';
import { inputParts, perAgent } from '../model/per-agent.js';
import { runSchedule } from './clock.js';

/** What a loop tells a group's task. */
interface TaskSettings {
  readonly agents: Agents;
  readonly definition: AnyDefinition;
  /** The run's updates, and its steps after the warm-up. */
  readonly updates: number;
  readonly steps: number;
}

type AnyParts = Omit<LearnerParts<unknown>, 'loss'> & { readonly wholeBatch?: NamedUpdates } & Pick<
    OffPolicyParts,
    'actor' | 'exploration'
  >;

const liveVariables = (): tf.Variable[] => Object.values(tf.engine().registeredVariables);

/** Each variable of a group that has a copy in a target network, and that copy. */
export const targetPairs = (group: Group): (readonly [tf.Variable, tf.Variable])[] =>
  group.parts.once('targetPairs', () => []);

/** The {@link Task} of one group. */
export class GroupTask implements Task {
  readonly observation: Task['observation'];
  readonly action: Task['action'];
  readonly actionSize: number;
  readonly choices: number;
  readonly featureSize: number;
  readonly agents: number;
  readonly players: number;
  readonly rng: Task['rng'];
  readonly memory?: Memory;
  private readonly roles: string[] = [];
  /** Those from before the task, and those of the user's `network` function: none is the algorithm's to keep. */
  private readonly foreign = new Set(liveVariables());

  constructor(
    private readonly group: Group,
    private readonly settings: TaskSettings,
  ) {
    ({ observation: this.observation, action: this.action, actionSize: this.actionSize } = group);
    ({ count: this.agents, rng: this.rng, memory: this.memory } = group);
    this.choices = group.actionView.choices;
    this.featureSize = group.preprocessor.size + group.idSize;
    const rules = gameRules(settings.agents.env);
    this.players = rules ? (rules.players ?? 2) : 1;
  }

  readonly network: Task['network'] = (role, { sharedImageEncoder, extraInputs = 0, ...shape }) => {
    const { group, memory } = this;
    const { agents, definition } = this.settings;
    const isCentral = role === 'critic' && group.options.centralCritic;
    const context = isCentral ? globalStateSpec(agents, definition.loop === 'off-policy') : undefined;
    const number = this.roles.filter((other) => other === role).length;
    const reader = memory || group.options.network?.readsRaw ? undefined : sharedImageEncoder ? 'shared' : role;
    const before = new Set(liveVariables());
    const copies = group.copies(role, number, (rng, i) => {
      const extractor = reader === undefined ? undefined : group.extractor(reader, i);
      const contextExtractor = context && group.extractor('context', i, context);
      return groupNetwork(group, { ...shape, role, rng, extraInputs, extractor, contextExtractor });
    });
    for (const variable of liveVariables()) if (!before.has(variable)) this.foreign.add(variable);
    this.roles.push(role);
    const network = this.keep(`${role}${number}`, copies.length > 1 ? perAgent(copies) : copies[0]);
    if (!memory) return network;
    const reading = role === 'critic' ? including(network, { memory }) : network;
    if (definition.loop === 'on-policy') return reading;
    // An actor that climbs a critic would otherwise raise its value by changing what is remembered, not what is done.
    return detachable(reading, () => variablesAreFrozen() || (role === 'actor' && this.roles.includes('critic')));
  };

  readonly critics: Task['critics'] = (length, { outputs = 1, ...layers } = {}) => {
    const { actionSize, choices } = this;
    const shape = this.group.isContinuous
      ? { extraInputs: actionSize - choices, outputs: outputs * (choices || 1) }
      : { outputs: outputs * actionSize };
    const members = Array.from({ length }, () => this.network('critic', { ...shape, ...layers }));
    return ensemble(choices > 0 ? members.map((member) => hybridCritic(member, { choices })) : members);
  };

  readonly actor: Task['actor'] = ({ initialScale = 1, sharedImageEncoder } = {}) => {
    const { action, actionSize, choices } = this;
    if (choices > 0)
      return hybridActor(this.network('actor', { outputs: 2 * actionSize - choices, sharedImageEncoder }), { choices });
    const isComposite = actionKind(action) === 'composite';
    const outputs = isComposite ? compositeActorOutputs(action) : actionSize;
    const body = this.network('actor', { outputs, sharedImageEncoder, initializer: orthogonal({ outputGain: 0.01 }) });
    if (actionKind(action) === 'discrete') return categoricalActor(body);
    const actor = isComposite
      ? compositeActor(body, { action, initialScale })
      : normalActor(body, { scale: newVariable(() => tf.fill([actionSize], Math.log(initialScale)), true) });
    const scales = Object.entries(actor.variables).filter(([name]) => !(name in body.variables));
    const number = this.roles.filter((role) => role === 'actor').length - 1;
    this.keep(`scale${number || ''}`, defineModule('the scale', Object.fromEntries(scales)));
    return actor;
  };

  readonly target = <N extends Network<unknown>>(name: string, given: N): N => {
    const { memory } = this;
    const online = asNetwork(given as Network);
    const memoryNames = new Map(Object.entries(memory?.variables ?? {}).map(([key, variable]) => [variable, key]));
    const entries = Object.entries(online.variables);
    const own = Object.fromEntries(entries.filter(([, variable]) => !memoryNames.has(variable)));
    const target = this.keep(`${name}Target`, targetNetwork({ ...online, variables: own }) as Network<unknown> as N);
    const pair = (originals: Variables, copies: Variables): void =>
      void targetPairs(this.group).push(...Object.entries(originals).map(([key, x]) => [x, copies[key]] as const));
    pair(own, target.variables);
    if (!memory) return target;
    const copy = this.group.parts.once('memoryTarget', () => ({ ...memory, ...targetNetwork(memory) }));
    pair(memory.variables, copy.variables);
    // In the online network's order, so that an update of the target moves the memory's target too.
    const variables = entries.map(([key, x]) => [key, target.variables[key] ?? copy.variables[memoryNames.get(x)!]]);
    const apply: Network<unknown>['apply'] = (input: NetworkInput, mode) => {
      const [observation, ...extra] = inputParts(input);
      if (!observation.features) return target.apply(input, mode);
      const seen = { ...observation, features: observation.targetFeatures ?? observation.features };
      return target.apply(extra.length > 0 ? [seen, ...extra] : seen, mode);
    };
    return { ...target, variables: Object.fromEntries(variables), apply };
  };

  readonly mixer: Task['mixer'] = (name, make) => {
    if (!this.settings.definition.supports.globalState)
      throw new UsageError("task.mixer reads the global state. Give supports: { agents: 'team', globalState: true }.");
    const extractor = this.group.extractor(name, 0, globalStateSpec(this.settings.agents));
    const mixer = this.keep(name, make(extractor.size, this.rng.split(name)));
    const apply: Network['apply'] = (input, mode) => {
      const [values, state] = input as tf.Tensor[];
      return mixer.apply([values, extractor.apply(state)], mode);
    };
    return including({ ...mixer, apply }, { vision: extractor });
  };

  readonly keep: Task['keep'] = (name, part) => {
    const isBare = part instanceof tf.Variable || 'layers' in part;
    this.group.parts.keep(name, isBare ? defineModule(name, variablesOf({ value: part as tf.Variable })) : part);
    return part;
  };

  readonly updateSchedule: Task['updateSchedule'] = (value, period = 1) =>
    runSchedule(this.group.parts, value, this.settings.updates / period);
  readonly stepSchedule: Task['stepSchedule'] = (value) => runSchedule(this.group.parts, value, this.settings.steps);

  /** Calls an algorithm's `build`, checks what it returns, and makes its optimizers and updates parts of the run. */
  adopt<Built extends AnyParts>(build: () => Built): Built {
    const { name, loop } = this.settings.definition;
    try {
      const built = build();
      parseOptions(`${name}: what build returns`, PART_SCHEMAS[loop], built);
      const stages = [built, built.delayed, built.wholeBatch].filter((stage) => stage !== undefined);
      for (const { optimizers, after = {} } of stages) {
        for (const [key, optimizer] of Object.entries(optimizers)) this.keep(`optimizer/${key}`, optimizer);
        for (const [key, update] of Object.entries(after)) this.keep(`after/${key}`, update);
      }
      if (built.exploration) this.keep('exploration', built.exploration);
      const trained = stages.flatMap(({ optimizers }) => Object.values(optimizers).flatMap(({ trains }) => trains));
      const fault = this.wiringFault(built.actor, trained);
      if (fault) throw new UsageError(`${name}: ${fault}`);
      return built;
    } catch (error) {
      for (const variable of this.unkept(liveVariables())) if (!this.foreign.has(variable)) variable.dispose();
      throw error;
    }
  }

  private unkept(variables: readonly tf.Variable[]): tf.Variable[] {
    const kept = new Set(Object.values(this.group.parts.variables));
    return variables.filter((variable) => !kept.has(variable));
  }

  private wiringFault(actor: Module, trained: readonly tf.Variable[]): string | undefined {
    const [lost] = this.unkept([...trained, ...liveVariables().filter((variable) => !this.foreign.has(variable))]);
    if (lost) {
      const advice =
        "Make networks with task.network and task.target, and pass any other part to task.keep('name', part).";
      return `no checkpoint would hold its variable of the shape [${lost.shape.join(', ')}]. ${advice}`;
    }
    const isIdle = (part?: Module): boolean => {
      const own = Object.values(part?.variables ?? {}).filter(({ trainable }) => trainable);
      return own.length > 0 && !own.some((variable) => trained.includes(variable));
    };
    if (isIdle(this.memory)) return 'no optimizer trains the memory. Give task.memory to one, or train a critic.';
    return isIdle(actor) ? 'no optimizer trains the actor. Give it to one.' : undefined;
  }
}
