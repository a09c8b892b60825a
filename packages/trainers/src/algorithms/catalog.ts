import type { AlgorithmFactory } from '../algorithm/index.js';
import { a2c, reinforce } from './a2c.js';
import { alphazero } from './alphazero.js';
import { bc } from './bc.js';
import { c51, rainbow } from './c51.js';
import { cql, discreteCql } from './cql.js';
import { crossq } from './crossq.js';
import { ddpg, maddpg } from './ddpg.js';
import { decisionTransformer } from './decision-transformer.js';
import { discreteSac } from './discrete-sac.js';
import { dqn } from './dqn.js';
import { dreamer } from './dreamer.js';
import { gail } from './gail.js';
import { impala } from './impala.js';
import { discreteIql, iql } from './iql.js';
import { iqn } from './iqn.js';
import { ippo, mappo } from './mappo.js';
import { ppo } from './ppo.js';
import { pqn } from './pqn.js';
import { qmix, vdn } from './qmix.js';
import { qrDqn } from './qr-dqn.js';
import { redq } from './redq.js';
import { sac } from './sac.js';
import { td3, td3Bc } from './td3.js';
import { tqc } from './tqc.js';
import { trpo } from './trpo.js';

/** The built-in algorithms, in the order in which they are listed. */
export const BUILT_IN: readonly AlgorithmFactory[] = [
  ...[ppo, trpo, a2c, reinforce, impala],
  ...[dqn, pqn, c51, rainbow, qrDqn, iqn, discreteSac],
  ...[sac, td3, ddpg, redq, crossq, tqc],
  dreamer,
  alphazero,
  ...[mappo, ippo, maddpg, qmix, vdn],
  ...[cql, discreteCql, iql, discreteIql, td3Bc, bc, decisionTransformer, gail],
].map((defined) => defined().factory);
