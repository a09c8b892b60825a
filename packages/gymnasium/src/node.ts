export { atariEnv, type AtariEnvOptions } from './node/atari-env.js';
export type { PythonOptions } from './node/bridge.js';
export { gymnasiumEnv, gymnasiumIds } from './node/gymnasium-env.js';
export { pettingZooEnv, type PettingZooEnvOptions } from './node/pettingzoo-env.js';
export type { GymnasiumEnvOptions, JsonValue } from './node/python-env.js';
