import * as tf from '@tensorflow/tfjs-core';
import { offTape } from './internals.js';

type Four = [number, number, number, number];

/** One product for each entry of the filter, between the pixels that it met and the gradient. */
function filterGradient(x: tf.Tensor, dy: tf.Tensor, settings: tf.Conv2DBackpropFilterAttrs): tf.Tensor {
  const { filterShape, strides, pad, dimRoundingMode } = settings;
  const info = tf.backend_util.computeConv2DInfo(x.shape as Four, filterShape, strides, 1, pad, dimRoundingMode);
  const { strideHeight, strideWidth, filterHeight, filterWidth, padInfo } = info;
  const [batch, down, across, filters] = dy.shape;
  const padded = tf.pad(x, [
    [0, 0],
    [padInfo.top, filterHeight + strideHeight],
    [padInfo.left, filterWidth + strideWidth],
    [0, 0],
  ]);
  const gradient = tf.transpose(tf.reshape(dy, [-1, filters]));
  const entries = Array.from({ length: filterHeight * filterWidth }, (_, i) =>
    tf.tidy(() => {
      const begin = [0, Math.floor(i / filterWidth), i % filterWidth, 0];
      const end = [batch, begin[1] + down * strideHeight, begin[2] + across * strideWidth, info.inChannels];
      const pixels = tf.stridedSlice(padded, begin, end, [1, strideHeight, strideWidth, 1]);
      return tf.transpose(tf.matMul(gradient, tf.reshape(pixels, [-1, info.inChannels])));
    }),
  );
  return tf.reshape(tf.stack(entries), filterShape);
}

/** Gives tfjs's wasm backend the kernel that it lacks for training a convolution. */
export function completeWasmBackend(): void {
  const kernelName = tf.Conv2DBackpropFilter;
  if (tf.getKernel(kernelName, 'wasm')) return;
  const kernelFunc: tf.KernelFunc = ({ inputs: { x, dy }, attrs, backend }) => {
    const settings = attrs as unknown as tf.Conv2DBackpropFilterAttrs;
    const result = offTape(() => tf.tidy(() => filterGradient(x as tf.Tensor, dy as tf.Tensor, settings)));
    const { dataId, shape, dtype } = result;
    // The engine makes a tensor of its own on this data.
    (backend as tf.KernelBackend).incRef(dataId);
    result.dispose();
    return { dataId, shape, dtype };
  };
  tf.registerKernel({ kernelName, backendName: 'wasm', kernelFunc });
}
