import { inMemory, nStepWindow, prioritized, replayBuffer, slices, uniform } from '@rl/buffers';
import type { NStepWindow, ReplayBuffer, Sample } from '@rl/buffers';
import { inPlacedMemory, type Layout } from '@rl/buffers/internal';
import type { Collected } from '@rl/collectors';
import type { LossResult } from '@rl/objectives';
import type { AsArrays } from '@rl/runtime';
import { KEYS, UsageError, TensorDict, type NdArray, type Rng } from '@rl/tensor';
import { entryAt, frozenFields } from '@rl/tensor/internal';
import type { Group } from '../agents/group.js';
import { presence } from '../agents/presence.js';
import type { StoredTransitions } from '../agents/rows.js';
import type { Learner } from '../algorithm/learner.js';
import type { LoopOptions } from '../algorithm/options.js';
import type { OfflineParts } from '../algorithm/parts.js';
import { runSchedule } from './clock.js';
import { frameOptions } from './frames.js';
import { UpdateCount } from './loop.js';
import { ReplayPhase } from './replay-phase.js';
import { ResidentRows } from './resident-rows.js';
import { StoredSequences, type SequenceRow, type SequenceShape } from './stored-sequences.js';

/** What learns from the stored steps, and how much there is of both. */
export interface Learning extends Pick<OfflineParts, 'squaredError' | 'buffer'> {
  readonly learner: Learner<StoredTransitions, LossResult>;
  /** With memory: the learner takes sequences of this shape, and makes the n-step returns itself. */
  readonly sequences?: SequenceShape;
  /** For steps that are stored with a `next.novelty`: adds what that is worth now to the rewards of a sample. */
  readonly withBonus?: (steps: AsArrays<StoredTransitions>) => AsArrays<StoredTransitions>;
  readonly capacity: number;
  readonly updates: number;
  /** The most updates of one compiled call that gathers its rows. Absent if the host must give the learner its batches. */
  readonly phaseLength?: number;
}

type Row = AsArrays<StoredTransitions> | SequenceRow;

/** How far the priority of a sequence, or of several agents, leans from their mean error to the largest. Kapturowski et al. 2019. */
const LARGEST_SHARE = 0.9;

const PRESENCE_KEYS = [
  [KEYS.observation, KEYS.agentPresent],
  [KEYS.next, KEYS.observation, KEYS.agentPresent],
  [KEYS.next, KEYS.agentTerminated],
  [KEYS.next, KEYS.agentTruncated],
];

/** A storage checks a frozen batch only the first time. */
const frozen = <F extends object>({ fields, batchShape }: TensorDict<F>): TensorDict<F> =>
  new TensorDict(frozenFields(fields), batchShape);

/**
 * Stores steps, and updates from samples of them. Where it can, it keeps them in the runtime's memory for a
 * {@link ReplayPhase}. Otherwise the host samples for each update, and writes the priorities back.
 */
export class Replay {
  latest?: AsArrays<LossResult>;
  readonly updates: UpdateCount;
  private readonly buffer: ReplayBuffer<TensorDict<Row>>;
  private readonly newWindow: () => NStepWindow<Collected>;
  private readonly sequences?: StoredSequences;
  private readonly priorities: { readonly ids: Float64Array; readonly values: Float32Array };
  private readonly rng: Rng;
  private window?: NStepWindow<Collected>;
  private phase?: ReplayPhase;
  private sample?: Sample<TensorDict<Row>>;
  private kept?: { readonly from: TensorDict<Collected>; readonly rows: TensorDict<Row> };
  private dropsPresence?: boolean;

  constructor(
    private readonly group: Group,
    options: LoopOptions<'offline'>,
    private readonly learning: Learning,
  ) {
    const { gamma, nSteps, prioritized: priorities } = options;
    const shape = learning.sequences;
    const beta = runSchedule(group.parts, priorities?.beta ?? { from: 0.4, to: 1 }, learning.updates);
    const starts = priorities ? prioritized({ alpha: priorities.alpha, beta }) : uniform();
    const frames = shape ? undefined : frameOptions(group);
    const needsHost = shape || priorities || frames || learning.withBonus || learning.buffer;
    const sampler = shape ? slices({ length: shape.burnIn + shape.length, starts }) : starts;
    const batchSize = Math.ceil(options.batchSize / (shape?.length ?? 1));
    const storage = needsHost
      ? inMemory<Row>({ capacity: learning.capacity, frames })
      : inPlacedMemory<Row>(learning.capacity, (layout) => this.makeResident(layout, batchSize));
    this.rng = group.rng.split('buffer');
    const usual = { storage, sampler, batchSize, rng: this.rng };
    this.buffer = group.parts.keep('buffer', learning.buffer?.(usual) ?? replayBuffer(usual));
    const ownRewards = group.name === undefined ? [] : [[KEYS.next, KEYS.agentReward, group.name]];
    const rewardKeys = [
      [KEYS.next, KEYS.reward],
      ...ownRewards,
      ...(learning.withBonus ? [[KEYS.next, 'novelty']] : []),
    ];
    this.newWindow = () => nStepWindow({ steps: nSteps, gamma, rewardKeys });
    if (shape) this.sequences = group.parts.keep('sequences', new StoredSequences(shape));
    else if (nSteps > 1) this.window = group.parts.keep('window', this.newWindow());
    this.priorities = { ids: new Float64Array(batchSize), values: new Float32Array(batchSize) };
    this.updates = group.parts.keep('updates', new UpdateCount());
  }

  get canSample(): boolean {
    return this.sequences?.hasWhole ?? this.buffer.size > 0;
  }

  get hasSequences(): boolean {
    return this.sequences !== undefined;
  }

  store(collected: TensorDict<Collected>): void {
    this.dropsPresence ??= presence(this.group, collected.fields.observation) !== undefined && this.lacksPresence();
    const batch = this.dropsPresence
      ? ((collected as TensorDict).exclude(...PRESENCE_KEYS) as TensorDict<Collected>)
      : collected;
    if (this.sequences) this.buffer.extend(this.sequences.toRows(batch));
    else this.write(this.window ? this.window.push(batch) : batch);
  }

  /** Stores the steps that are still waiting for their later rewards. Later steps may come from another source. */
  flush(): void {
    if (!this.window) return;
    this.write(this.window.flush());
    this.window = this.group.parts.replace('window', this.newWindow());
  }

  /** Makes some updates: no more than `phaseLength`, if there is one. */
  update(count = 1): void {
    if (this.phase) {
      this.latest = this.phase.run(count, this.buffer.size, this.rng);
      this.updates.value += count;
    } else for (let i = 0; i < count; i++) this.updateFromHost();
  }

  /** Called once, when the first rows are stored or restored. */
  private makeResident(layout: Layout, batchSize: number): ResidentRows | undefined {
    const { learner, capacity, phaseLength: length } = this.learning;
    const hasAbsences = layout.leaves.some(({ path }) => path[1] === KEYS.agentPresent && path[2] === this.group.name);
    if (length === undefined || hasAbsences) return undefined;
    const rows = ResidentRows.ifTheyFit(layout, capacity);
    if (rows) this.phase = this.group.parts.keep('replayPhase', new ReplayPhase(rows, learner, { length, batchSize }));
    return rows;
  }

  private updateFromHost(): void {
    this.sample = this.buffer.sample({ into: this.sample });
    const { fields } = this.sample.batch;
    const steps = 'steps' in fields ? this.sequences!.toSteps(fields) : fields;
    const present = presence(this.group, steps.observation);
    const acted = present && this.afterBurnIn(present);
    // Without a present agent the gradient is 0, but an optimizer's momentum would still move the weights.
    const isEmpty = acted?.includes(1) === false;
    if (!isEmpty) this.latest = this.learning.learner.update(this.learning.withBonus?.(steps) ?? steps, this.latest);
    if (steps.priorityWeight) {
      const errors = isEmpty ? [] : this.latest!.tdError?.data;
      if (!errors) throw new UsageError("Prioritized replay needs the loss to return each row's tdError.");
      this.prioritize(this.sample.ids, errors, acted);
    }
    this.updates.value++;
  }

  /** Whether there are steps that release 0.1.0 stored, without `agentPresent`. The later ones then go without it too. */
  private lacksPresence(): boolean {
    const { buffer, window } = this;
    const rows =
      buffer.size > 0
        ? buffer.get(buffer.ids().subarray(0, 1)).fields
        : entryAt(window?.saveState(), ['waiting', 'rows']);
    if (rows === undefined) return false;
    return (
      presence(this.group, entryAt(rows, this.sequences ? ['steps', KEYS.observation] : [KEYS.observation])) ===
      undefined
    );
  }

  /** The flags of the steps that are learned from. */
  private afterBurnIn({ data }: NdArray): NdArray['data'] {
    const { burnIn = 0, length = 1 } = this.learning.sequences ?? {};
    if (burnIn === 0) return data;
    return data.filter((_, i) => Math.floor(i / this.group.count) % (burnIn + length) >= burnIn);
  }

  /**
   * An item has one error for each agent, or for the team, and each step of its sequence, and goes by the id of its first
   * step. The error of an absent agent, or of a team of such, does not count.
   */
  private prioritize(sampled: Float64Array, errors: ArrayLike<number>, acted?: NdArray['data']): void {
    const { ids, values } = this.priorities;
    const steps = sampled.length / ids.length;
    const count = errors.length / ids.length;
    const agents = (acted?.length ?? 0) / errors.length;
    for (let item = 0; item < ids.length; item++) {
      let [largest, sum, counted] = [0, 0, 0];
      for (let i = item * count; i < (item + 1) * count; i++) {
        if (acted?.subarray(i * agents, (i + 1) * agents).includes(1) === false) continue;
        counted++;
        const error = this.learning.squaredError ? Math.sqrt(errors[i]) : Math.abs(errors[i]);
        largest = Math.max(largest, error);
        sum += error;
      }
      ids[item] = sampled[item * steps];
      values[item] = counted <= 1 ? largest : LARGEST_SHARE * largest + ((1 - LARGEST_SHARE) * sum) / counted;
    }
    this.buffer.updatePriorities(ids, values);
  }

  /** Stores transitions that are complete: with `nSteps`, they have their windows already. */
  write(batch: TensorDict<Collected>): void {
    if (batch.size === 0) return;
    // A collector refills one batch, so the selection is usually made once.
    if (this.kept?.from !== batch) {
      const rows = batch.select(KEYS.observation, KEYS.action, KEYS.next);
      const { stepsToNextObs } = batch.fields as { stepsToNextObs?: NdArray };
      this.kept = { from: batch, rows: this.window ? rows.with({ stepsToNextObs }) : frozen(rows) };
    }
    this.buffer.extend(this.kept.rows);
  }
}
