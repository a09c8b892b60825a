export { atariEnv, type AtariEnvOptions } from './node/atari-env.js';
export type { PythonOptions } from './node/bridge.js';
export { gymnasiumEnv, gymnasiumIds, type GymnasiumEnvOptions, type JsonValue } from './node/gymnasium-env.js';
