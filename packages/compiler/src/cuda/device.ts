import { readFileSync, writeFileSync } from 'node:fs';
import { messageOf } from '@rl/tensor/internal';
import { cachedLibrary, openCache } from '../native/cache.js';
import { Unavailable, type CudaPart, type Device } from '../target.js';
import { Context, findGpu, openDriver } from './driver.js';
import type { Hardware } from './hardware.js';
import { DeviceStorage } from './memory.js';
import { findNvrtc, Nvrtc } from './nvrtc.js';
import { CudaStep } from './step.js';

/** The first with `__grid_constant__`. */
const OLDEST_CAPABILITY = 70;
const TRIAL = 'extern "C" __global__ void trial(){}';

/**
 * Generated CUDA, built by NVRTC and launched through the driver.
 *
 * @param shapedFor - The hardware that the kernels are tiled for, if it is not the GPU that runs them.
 */
export function openCuda(shapedFor?: Hardware): Device {
  const driver = openDriver();
  const gpu = findGpu(driver);
  if (gpu.capability < OLDEST_CAPABILITY) {
    throw new Unavailable(`the ${gpu.name} is sm_${gpu.capability}, but sm_${OLDEST_CAPABILITY} or later is needed`);
  }
  const nvrtc = findNvrtc(driver.major, gpu.capability);
  const architecture = nvrtc.architectureFor(gpu.capability)!;
  const cache = openCache();
  const builder = {
    identity: [nvrtc.path, nvrtc.version, ...Nvrtc.options(architecture)].join('\n'),
    build: (source: string, path: string) => writeFileSync(path, nvrtc.compile(source, architecture)),
  };
  const build = (source: string): Uint8Array => readFileSync(cachedLibrary(cache, builder, source, 'cubin'));
  let context: Context;
  try {
    // The GPU may be full or reserved, NVRTC may lack its builtins, and the driver may not take what it builds.
    context = new Context(driver.api, { ...gpu, ...shapedFor });
    const module = [null];
    context.enter().cuModuleLoadData(module, nvrtc.compile(TRIAL, architecture));
    context.enter().cuModuleUnload(module[0]);
  } catch (error) {
    throw new Unavailable(`a trial program failed on the ${gpu.name}: ${messageOf(error)}; run rl doctor`);
  }
  return {
    name: 'cuda',
    description: `${gpu.description}; driver for CUDA ${driver.version}, NVRTC ${nvrtc.version}`,
    store: (type) => new DeviceStorage(context, type),
    compile: (graph, variables) => new CudaStep(context, graph, [variables as DeviceStorage[]], build),
    compileCopies: (graph, variables) => new CudaStep(context, graph, variables as DeviceStorage[][], build),
  };
}

/** What there is of each thing that the cuda runtime needs, whether or not the others are there. */
export function examineCuda(): CudaPart[] {
  const parts: CudaPart[] = [];
  const examine = <T>(name: string, find: () => T, describe: (found: T) => string): T | undefined => {
    try {
      const found = find();
      parts.push({ name, found: true, detail: describe(found) });
      return found;
    } catch (error) {
      parts.push({ name, found: false, detail: messageOf(error) });
      return undefined;
    }
  };
  const driver = examine('driver', openDriver, ({ path, version }) => `${path}, for CUDA ${version}`);
  const gpu = examine(
    'device',
    () => {
      if (!driver) throw new Unavailable('it cannot be looked for without the driver');
      return findGpu(driver);
    },
    ({ description }) => description,
  );
  examine(
    'NVRTC',
    () => findNvrtc(driver?.major, gpu?.capability),
    ({ path, version }) => `${path}, version ${version}`,
  );
  return parts;
}
