// This registers the backend for eager ops. It has the lowest priority, and does not replace one that is in use.
export { MathBackendCPU as default } from '@tensorflow/tfjs-backend-cpu';
// Core alone registers no gradients in Node; importing layers does.
import '@tensorflow/tfjs-layers';
