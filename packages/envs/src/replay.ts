// Episodes as plain data. A page that only shows them takes little code from here.
export { checkReplay, checkReplayStep, replaySize } from './replay/check-replay.js';
export { namedValues } from './replay/named-values.js';
export { paintPicture } from './replay/paint-picture.js';
export { recordPicture } from './replay/record-picture.js';
export { REPLAY_LIMITS } from './replay/replay.js';
export type { Decision, NamedValues, Picture, PictureCall, Replay, ReplayStep } from './replay/replay.js';
export { observationPainter, type ObservationPainter } from './replay/specs/observation-painter.js';
