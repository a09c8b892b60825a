export type { ExportablePolicy, ExportOptions } from './acting-graph.js';
export { exportJs, type JsExport } from './js/module.js';
export { exportOnnx, type OnnxOptions } from './onnx/model.js';
export { exportedTransforms, type ExportedTransforms } from './pipeline.js';
export { exportSafetensors } from './safetensors.js';
export { readTorchMlp, type TorchMlp, type TorchMlpOptions } from './torch-mlp.js';
