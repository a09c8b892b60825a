export type { BatchesOptions, Dataset, DatasetRows } from './dataset.js';
export { minariWriter, type MinariWriter, type MinariWriterOptions } from './node/minari/writer.js';
export { openDataset, type OpenDatasetOptions } from './node/open-dataset.js';
export { playRecorder, type PlayRecorder, type RecordedOutcome } from './recorder.js';
