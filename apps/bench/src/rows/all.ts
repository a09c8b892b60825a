import type { Row } from '../row.js';
import { BOARD_AND_SET_ROWS } from './boards-and-sets.js';
import { BUFFER_ROWS, EXTRA_BUFFER_ROWS } from './buffers.js';
import { DREAMER_ROW } from './dreamer.js';
import { COLLECTOR_ROWS, ENV_ROWS, EXTRA_COLLECTOR_ROWS } from './envs.js';
import { EXPORT_ROW } from './export.js';
import { HINDSIGHT_ROWS } from './hindsight.js';
import { IMITATION_ROWS } from './imitation.js';
import { LOSS_ROWS } from './losses.js';
import { MEMORY_ROWS } from './memory.js';
import { SCATTERING_ROW } from './scattering.js';
import { PLANNER_ROWS } from './planners.js';
import { PIXEL_ROW } from './pixels.js';
import { QUANTILE_ROWS } from './quantile-updates.js';
import { STEP_MDP_ROWS } from './step-mdp.js';
import { GPU_TRAINING_ROW, TRAINING_ROWS } from './training.js';
import { TRPO_AND_GSDE_ROWS } from './trpo-and-gsde.js';
import { PEAK_ROW, SHARD_ROWS, UPDATE_ROWS } from './updates.js';
import { VALUE_ROWS } from './values.js';

/** The 155 rows of TorchRL's benchmarks at its commit ed656a15f, whole updates, a forward pass and training runs. */
export const ROWS: readonly Row[] = [
  ...ENV_ROWS,
  ...STEP_MDP_ROWS,
  ...COLLECTOR_ROWS,
  ...BUFFER_ROWS,
  ...VALUE_ROWS,
  ...LOSS_ROWS,
  ...UPDATE_ROWS,
  DREAMER_ROW,
  ...TRPO_AND_GSDE_ROWS,
  ...QUANTILE_ROWS,
  ...PLANNER_ROWS,
  ...IMITATION_ROWS,
  PIXEL_ROW,
  ...MEMORY_ROWS,
  ...BOARD_AND_SET_ROWS,
  ...TRAINING_ROWS,
];

export const EXTRA_ROWS: readonly Row[] = [
  ...EXTRA_COLLECTOR_ROWS,
  ...EXTRA_BUFFER_ROWS,
  ...HINDSIGHT_ROWS,
  PEAK_ROW,
  ...SHARD_ROWS,
  SCATTERING_ROW,
  EXPORT_ROW,
  GPU_TRAINING_ROW,
];
