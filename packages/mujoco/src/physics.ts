import type { MjData } from '@mujoco/mujoco';
import { ndarray, UsageError, type State, type Stateful } from '@rl/tensor';
import { checkChoice, StateReader } from '@rl/tensor/internal';
import type { CompiledModel } from './model.js';

/** The inputs that positions and velocities of bodies depend on. */
const POSE = ['qpos', 'qvel', 'mocap_pos', 'mocap_quat'] as const;
const INPUTS = [...POSE, 'act', 'ctrl', 'qfrc_applied', 'xfrc_applied'] as const;
const DERIVED = [
  'xpos',
  'xquat',
  'xmat',
  'xipos',
  'geom_xpos',
  'geom_xmat',
  'site_xpos',
  'site_xmat',
  'subtree_com',
  'cinert',
  'cvel',
  'ten_length',
  'sensordata',
] as const;
const ARRAYS = [...INPUTS, ...DERIVED, 'qacc'] as const;

/** An array of MuJoCo's `mjData` that a task may change. All are saved with the environment. */
export type InputArray = (typeof INPUTS)[number];

/** An array of MuJoCo's `mjData` that follows from the positions and velocities. */
export type DerivedArray = (typeof DERIVED)[number];

/**
 * One running simulation. Its arrays are views of the engine's memory, which moves when it grows: get them again in
 * every function and after `advance`, which costs nothing.
 */
export interface Physics {
  /** Joint positions, in metres and radians. */
  readonly qpos: Float64Array;
  /** Joint velocities. */
  readonly qvel: Float64Array;
  /** An array to read or change. */
  input(name: InputArray): Float64Array;
  /**
   * An array to read, brought up to date with the positions and velocities if they have changed. Sensors of force and
   * acceleration keep their values from the last physics step.
   */
  derived(name: DerivedArray): Float64Array;
  /** Takes this many physics steps under the controls in `input('ctrl')`. Throws if the simulation blows up. */
  advance(steps: number): void;
}

type Views = Record<(typeof ARRAYS)[number], Float64Array>;

/** MuJoCo's own limit for a position, a velocity or an acceleration, `mjMAXVAL`. */
const LARGEST = 1e10;

function isSane(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (!(Math.abs(values[i]) <= LARGEST)) return false;
  return true;
}

export class Simulation implements Physics, Stateful {
  private data: MjData | undefined;
  private cached: Views;
  private poseViews: Float64Array[] = [];
  /** The pose for which the first half of a step has run. NaN equals nothing, and so marks it as not run. */
  private readonly preparedPose: Float64Array;

  constructor(private readonly model: CompiledModel) {
    this.data = new model.engine.MjData(model.handle);
    this.cached = this.findViews();
    this.preparedPose = new Float64Array(this.poseViews.reduce((sum, view) => sum + view.length, 0)).fill(NaN);
  }

  get qpos(): Float64Array {
    return this.views.qpos;
  }

  get qvel(): Float64Array {
    return this.views.qvel;
  }

  input(name: InputArray): Float64Array {
    return this.views[checkChoice('input', 'array', name, INPUTS)];
  }

  derived(name: DerivedArray): Float64Array {
    checkChoice('derived', 'array', name, DERIVED);
    if (!this.isPrepared()) {
      this.model.engine.mj_step1(this.model.handle, this.open());
      this.refreshViews();
      for (let part = 0, at = 0; part < POSE.length; at += this.poseViews[part++].length) {
        this.preparedPose.set(this.poseViews[part], at);
      }
    }
    return this.cached[name];
  }

  advance(steps: number): void {
    if (!Number.isInteger(steps) || steps < 1) {
      throw new UsageError(`advance: give a whole number of physics steps, at least 1; got ${steps}.`);
    }
    const { engine, handle, splitsSteps } = this.model;
    const data = this.open();
    // The work that `derived` did is the first half of this step.
    if (splitsSteps && this.isPrepared()) engine.mj_step2(handle, data);
    else engine.mj_step(handle, data);
    for (let step = 1; step < steps; step++) engine.mj_step(handle, data);
    this.preparedPose[0] = NaN;
    const { qpos, qvel, qacc } = this.views;
    if (isSane(qpos) && isSane(qvel) && isSane(qacc)) return;
    throw new UsageError('The simulation has blown up. Use a shorter timestep, weaker forces or more damping.');
  }

  /** Goes back to the model's first pose, at rest. */
  reset(): void {
    this.model.engine.mj_resetData(this.model.handle, this.open());
    this.preparedPose[0] = NaN;
  }

  saveState(): State {
    const { engine, handle } = this.model;
    const buffer = new engine.DoubleBuffer(engine.mj_stateSize(handle, this.signature));
    try {
      engine.mj_getState(handle, this.open(), buffer, this.signature);
      return { integration: ndarray(buffer.GetView() as Float64Array), sensors: ndarray(this.views.sensordata) };
    } finally {
      buffer.delete();
    }
  }

  restoreState(state: State): void {
    const { engine, handle } = this.model;
    const saved = new StateReader('a MuJoCo simulation', state, ['integration', 'sensors']);
    const integration = saved.array('integration', 'float64', [engine.mj_stateSize(handle, this.signature)]);
    const sensors = saved.array('sensors', 'float64', [this.views.sensordata.length]);
    this.reset();
    engine.mj_setState(handle, this.open(), Array.from(integration.data), this.signature);
    this.views.sensordata.set(sensors.data);
  }

  close(): void {
    this.data?.delete();
    this.data = undefined;
  }

  /** Everything that a step depends on, the solver's warm start included. */
  private get signature(): number {
    return this.model.engine.mjtState.mjSTATE_INTEGRATION.value;
  }

  private get views(): Views {
    this.refreshViews();
    return this.cached;
  }

  /** When the engine's memory grows, for any simulation's sake, every view of it becomes empty. */
  private refreshViews(): void {
    if (this.data === undefined || this.cached.qpos.length === 0) this.cached = this.findViews();
  }

  private findViews(): Views {
    const data = this.open();
    const views = Object.fromEntries(ARRAYS.map((name) => [name, data[name]])) as Views;
    this.poseViews = POSE.map((name) => views[name]);
    return views;
  }

  private isPrepared(): boolean {
    this.refreshViews();
    const { poseViews, preparedPose } = this;
    for (let part = 0, at = 0; part < poseViews.length; part++) {
      const view = poseViews[part];
      for (let i = 0; i < view.length; i++) if (view[i] !== preparedPose[at++]) return false;
    }
    return preparedPose.length > 0;
  }

  private open(): MjData {
    if (this.data === undefined) throw new UsageError('The simulation is closed.');
    return this.data;
  }
}
