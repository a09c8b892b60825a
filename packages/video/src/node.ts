export { gifRecorder, type GifRecorder } from './node/gif-recorder.js';
