// Shared between the @rl packages. Not public: any release may change it.
export { channelOrder, isImageSpec } from './networks/image-encoder.js';
export { joinInput } from './networks/network.js';
export { withVarianceFloor } from './networks/observation-encoder.js';
export { periodically } from './networks/targets.js';
export { ScheduleClock } from './schedules.js';
export { advance, counter } from './variables.js';
export { mapTensors, zipTensors } from './tensor-trees.js';
export { Joint } from './distributions/joint.js';
