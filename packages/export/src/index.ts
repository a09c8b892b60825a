export type { ExportablePolicy } from './acting-graph.js';
export { exportJs, type JsExport } from './js/module.js';
