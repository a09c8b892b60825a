import { availableParallelism, cpus } from 'node:os';
import * as tf from '@tensorflow/tfjs-core';
import { examineCuda } from '@rl/compiler/internal';
import { compile, RUNTIMES, useRuntime, type RuntimeName } from '@rl/runtime';
import { assertAllClose, ndarray } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';
import { report, table, type JsonFlag } from '../output.js';

/** Starts a runtime, and has it work out a small gradient. */
async function examine(name: RuntimeName): Promise<{ name: RuntimeName; works: boolean; detail: string }> {
  try {
    const { description } = await useRuntime(name);
    const gradient = compile(tf.grad((x) => tf.sum(tf.matMul(x, x))) as (x: tf.Tensor) => tf.Tensor);
    assertAllClose(gradient(ndarray([1, 2, 3, 4], { shape: [2, 2] })), ndarray([7, 11, 9, 13], { shape: [2, 2] }));
    gradient.close();
    return { name, works: true, detail: description };
  } catch (error) {
    return { name, works: false, detail: messageOf(error) };
  }
}

export async function doctorCommand(flags: JsonFlag): Promise<void> {
  const runtimes: Awaited<ReturnType<typeof examine>>[] = [];
  for (const name of RUNTIMES) {
    // One process can start the binding on only one device.
    const onGpu = name === 'tfjs-node' && runtimes.some((other) => other.name === 'tfjs-cuda' && other.works);
    runtimes.push(
      onGpu ? { name, works: true, detail: 'the binding of tfjs-cuda, with the GPU hidden' } : await examine(name),
    );
  }
  const cuda = examineCuda();
  const machine = {
    node: process.versions.node,
    platform: `${process.platform} ${process.arch}`,
    processor: cpus()[0]?.model.trim() ?? 'unknown processor',
    cores: availableParallelism(),
    tfjs: tf.version_core,
  };
  const auto = (await useRuntime('auto')).name;
  report(flags, { ...machine, auto, runtimes, cuda }, () =>
    [
      `Node ${machine.node} on ${machine.platform}, ${machine.processor}, ${machine.cores} cores; TensorFlow.js ${machine.tfjs}\n`,
      table(runtimes.map(({ name, works, detail }) => [name, works ? 'works' : 'unavailable', detail])),
      '\nWhat the cuda runtime needs:',
      table(cuda.map(({ name, found, detail }) => [name, found ? 'found' : 'missing', detail])),
      `\nThe default runtime, auto, takes ${auto}.`,
    ].join('\n'),
  );
}
