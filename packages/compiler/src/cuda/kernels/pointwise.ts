import { sizeOf } from '@rl/tensor/internal';
import { readsOf, writesOf } from '../../schedule/kernel.js';
import type { Access, Buffer, Home, IndexedKernel, Loop, MapKernel, Step } from '../../schedule/kernel.js';
import { dense, sameLayout } from '../../schedule/layout.js';
import { wordOf } from './library.js';
import type { Axes, Task, TaskWriter } from './task.js';

/* The kernels in which each thread makes one element, with its neighbours making the neighbouring ones. */

/** Ends a task that reads and writes what a step does. */
export function finishStep(w: TaskWriter, step: Step, blocks: number, sharedWords?: number): Task {
  const reads = readsOf(step).map(({ buffer }) => buffer);
  return w.finish(writesOf(step), reads, blocks, sharedWords);
}

export function mapTask(w: TaskWriter, kernel: MapKernel): Task {
  const blocks = w.eachPoint(sizeOf(kernel.extents));
  w.storeAll(kernel.stores, (access) => w.element(access, ['point', kernel.extents]));
  return finishStep(w, kernel, blocks);
}

/** Each index is checked against its limit. A scatter has no atomic additions, so its sums have one order. */
export function indexedTask(w: TaskWriter, kernel: IndexedKernel): Task {
  const { kind, extents, limit, dtype, source, indices, target } = kernel;
  const [batches, outer, count, inner] = extents;
  const rows = kind === 'gather' ? count : limit;
  const blocks = w.eachPoint(batches * outer * rows * inner);
  if (blocks === 0) return finishStep(w, kernel, blocks);
  w.line(`const unsigned inner=point%${inner},row=point/${inner}%${rows},outer=point/${inner * rows};`);
  const at = (access: Access, ...row: Axes): string =>
    w.element(access, ['outer', [batches, outer]], row, ['inner', [inner]]);
  const index = (j: string): string => w.element(indices, [`outer/${outer}`, [batches]], [j, [count]]);
  if (kind === 'gather') {
    const missing = wordOf(dtype === 'float32' ? NaN : 0, dtype);
    w.line(`const unsigned j=${index('row')};const word value=j<${limit}?${at(source, 'j', [limit])}:${missing};`);
  } else {
    const add = w.library.operation('add', dtype, [dtype, dtype]);
    w.line(`word value=0;for(unsigned j=0;j<${count};j++)`);
    w.line(`if(${index('j')}==row)value=${add}(value,${at(source, 'j', [count])});`);
  }
  w.line(`${at(target, 'row', [rows])}=value;`);
  return finishStep(w, kernel, blocks);
}

/** Whether a buffer of a loop's body is a carry or a temporary. */
export const isPrivate = ({ home }: Buffer): boolean => home.kind === 'variable' || home.kind === 'temporary';

/** An access to an input or output of a loop's body, as one to the loop's own buffer with a first axis for time. */
export function inTime(loop: Loop, access: Access): Access {
  const { kind, index } = access.buffer.home as Extract<Home, { index: number }>;
  const { buffer, offset, strides } = (kind === 'input' ? loop.inputs : loop.outputs)[index];
  return { buffer, offset: offset + access.offset, strides: [...strides, ...access.strides] };
}

/** Whether each point of a loop's body needs only its own past, as in the estimators of returns. */
export function isRecurrence({ body }: Loop): boolean {
  const maps = body.filter((step) => step.kind === 'map');
  if (maps.length === 0 || maps.length < body.length) return false;
  const points = sizeOf(maps[0].extents);
  return maps.every((map) => {
    const ownElement = (access: Access): boolean =>
      access.buffer.size === points && sameLayout(access, dense(map.extents), map.extents);
    const accesses = [...readsOf(map), ...map.stores.map(({ access }) => access)];
    return sizeOf(map.extents) === points && accesses.filter(({ buffer }) => isPrivate(buffer)).every(ownElement);
  });
}

/** A whole loop for which {@link isRecurrence} holds. A thread keeps its carries in registers through all of time. */
export function recurrenceTask(w: TaskWriter, loop: Loop): Task {
  const maps = loop.body as readonly MapKernel[];
  const points = sizeOf(maps[0].extents);
  const blocks = w.eachPoint(points);
  const touched = maps.flatMap((map) => [...readsOf(map).map(({ buffer }) => buffer), ...writesOf(map)]);
  const registers: Home[] = [...new Set(touched.filter(isPrivate).map(({ home }) => home))];
  const stored = registers.map((home) =>
    home.kind === 'variable'
      ? w.element({ buffer: loop.carries[home.index].buffer, ...dense([points]) }, ['point', [points]])
      : undefined,
  );
  stored.forEach((carry, i) => w.line(`word r${i}=${carry ?? 0};`));
  w.line('#pragma unroll 8', `for(unsigned time=0;time<${loop.length};time++){`);
  for (const { extents, stores } of maps) {
    w.storeAll(stores, (access) => {
      const { home } = access.buffer;
      if (registers.includes(home)) return `r${registers.indexOf(home)}`;
      if (!('index' in home)) return w.element(access, ['point', extents]);
      return w.element(inTime(loop, access), ['time', [loop.length]], ['point', extents]);
    });
  }
  w.line('}', ...stored.flatMap((carry, i) => (carry ? [`${carry}=r${i};`] : [])));
  const reads = [...loop.carries, ...loop.inputs].map(({ buffer }) => buffer);
  return w.finish(writesOf(loop), reads, blocks);
}
