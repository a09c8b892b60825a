import * as tf from '@tensorflow/tfjs-core';
import type { GraphBuilder, NodeId } from '@rl/compiler/internal';
import type { Shape } from '@rl/tensor';
import type { Kernels } from './kernel.js';
import { activated } from './reductions.js';
import { covered, section, slidingsOf, type Sliding } from './windows.js';

/* A convolution and both of its gradients are one op of the graph, on operands that are rearranged. */

type Settings = Pick<tf.Conv2DAttrs, 'strides' | 'pad' | 'dataFormat' | 'dimRoundingMode'> & Partial<tf.Conv2DAttrs>;
type Four = [number, number, number, number];

const toChannelsLast = (b: GraphBuilder, x: NodeId, { dataFormat }: Settings): NodeId =>
  dataFormat === 'NCHW' ? b.transpose(x, [0, 2, 3, 1]) : x;
const fromChannelsLast = (b: GraphBuilder, x: NodeId, { dataFormat }: Settings): NodeId =>
  dataFormat === 'NCHW' ? b.transpose(x, [0, 3, 1, 2]) : x;

function windowsOf(images: Shape, filter: Shape, settings: Settings, result?: Shape): Sliding[] {
  const { strides, dilations = 1, pad, dimRoundingMode, dataFormat } = settings;
  const format = tf.backend_util.convertConv2DDataFormat(dataFormat);
  const shapes = [images, filter] as [Four, Four];
  const info = tf.backend_util.computeConv2DInfo(...shapes, strides, dilations, pad, dimRoundingMode, false, format);
  return slidingsOf('conv2d', info, result);
}

const padded = (b: GraphBuilder, x: NodeId, windows: readonly Sliding[], settings: Settings): NodeId =>
  windows.reduce((images, sliding) => covered(b, images, sliding), toChannelsLast(b, x, settings));

function convolve(b: GraphBuilder, { x, filter }: Readonly<Record<string, NodeId>>, settings: Settings): NodeId {
  const windows = windowsOf(b.nodes[x].shape, b.nodes[filter].shape, settings);
  const [strides, dilations] = [windows.map(({ stride }) => stride), windows.map(({ dilation }) => dilation)];
  return fromChannelsLast(b, b.convolve(padded(b, x, windows, settings), filter, strides, dilations), settings);
}

/**
 * The gradient for the images. With a stride of s, pixel s·i + p meets only the filter's entries s·j + p. So each of the
 * s phases p is a convolution of the padded gradient with those entries, reversed, and all phases are done as one.
 */
function spread(b: GraphBuilder, dy: NodeId, filter: NodeId, windows: readonly Sliding[]): NodeId {
  const [, , channels, filters] = b.nodes[filter].shape;
  const [s, t] = windows.map(({ stride }) => stride);
  const taps = windows.map(({ size, stride }) => Math.ceil(size / stride));
  const whole = windows.reduce((x, { stride }, k) => section(b, x, k, 0, taps[k] * stride), filter);
  const phased = [taps[0], s, taps[1], t, channels, filters];
  const reversed = b.slice(
    b.reshape(whole, phased),
    [taps[0] - 1, 0, taps[1] - 1, 0, 0, 0],
    phased,
    [-1, 1, -1, 1, 1, 1],
  );
  const weights = b.reshape(b.transpose(reversed, [0, 2, 5, 1, 3, 4]), [...taps, filters, s * t * channels]);

  // Only the blocks of s pixels that hold some of the image are computed.
  const first = windows.map(({ before, stride }) => Math.floor(before / stride));
  const blocks = windows.map(({ before, length, stride }, k) => Math.ceil((before + length) / stride) - first[k]);
  const gradient = taps.reduce((x, count, k) => section(b, x, 1 + k, first[k] - count + 1, blocks[k] + count - 1), dy);
  const [batch] = b.nodes[dy].shape;
  const phases = b.reshape(b.convolve(gradient, weights, [1, 1], [1, 1]), [batch, ...blocks, s, t, channels]);
  const pixels = b.reshape(b.transpose(phases, [0, 1, 3, 2, 4, 5]), [batch, blocks[0] * s, blocks[1] * t, channels]);
  return windows.reduce((x, { axis, before, stride, length }) => b.narrow(x, axis, before % stride, length), pixels);
}

/** Kernels of two-dimensional convolution. */
export const CONVOLUTION_KERNELS = {
  Conv2D: convolve,
  FusedConv2D: (b, inputs, settings: tf.FusedConv2DAttrs) => {
    const perChannel = (x: NodeId | undefined): NodeId | undefined =>
      x !== undefined && settings.dataFormat === 'NCHW' && b.nodes[x].shape.length === 1
        ? b.reshape(x, [...b.nodes[x].shape, 1, 1])
        : x;
    const [bias, preluActivationWeights] = [inputs.bias, inputs.preluActivationWeights].map(perChannel);
    return activated(b, convolve(b, inputs, settings), { bias, preluActivationWeights }, settings);
  },
  Conv2DBackpropInput: (b, inputs, settings: tf.Conv2DBackpropInputAttrs) => {
    const dy = toChannelsLast(b, inputs.dy, settings);
    const windows = windowsOf(settings.inputShape, b.nodes[inputs.filter].shape, settings, b.nodes[dy].shape);
    return fromChannelsLast(b, spread(b, dy, inputs.filter, windows), settings);
  },
  /** The gradient slides over the images, with the batch as its channels and the stride as its dilation. */
  Conv2DBackpropFilter: (b, inputs, settings: tf.Conv2DBackpropFilterAttrs) => {
    const dy = toChannelsLast(b, inputs.dy, settings);
    const windows = windowsOf(b.nodes[inputs.x].shape, settings.filterShape, settings, b.nodes[dy].shape);
    const images = b.transpose(padded(b, inputs.x, windows, settings), [3, 1, 2, 0]);
    const strides = windows.map(({ stride }) => stride);
    return b.transpose(b.convolve(images, b.transpose(dy, [1, 2, 0, 3]), [1, 1], strides), [1, 2, 0, 3]);
  },
} satisfies Kernels;
