import { sizeOf, stridesOf } from '@rl/tensor/internal';
import { LINE } from '../schedule/arena.js';
import { loadsOf, valuesOf } from '../schedule/kernel.js';
import type { Access, ConvolveKernel, Matrix, Winograd, WinogradRule } from '../schedule/kernel.js';
import { tileCount } from '../schedule/winograd.js';
import { combine, constantIndex, shifted, type Index, type Value } from './form.js';
import type { KernelWriter } from './kernel-writer.js';
import { CACHED } from './matmul-plan.js';
import { paddedImages, type Padded } from './padded-images.js';
import { multiplyInScratch, reserveRoom, vectorAt, within, type Room } from './scratch-product.js';
import { transform } from './winograd-transform.js';
import { ZeroWindows, type Pixels } from './zero-windows.js';

/*
 * A convolution, or its filter's gradient, by Winograd's method. A pass takes a few images, or a band of a large one, and
 * stays in the cache: each tile of pixels is transformed into up to 49 points, each point is one small matrix product over
 * the channels, and the products are transformed back. Padding exists only around the one image that is being transformed.
 */

/** A pass has about this many points for each channel, and enough tiles to be worth reading the whole filter for. */
const PASS = { points: 384, leastTiles: 12 };

const ZERO = constantIndex(0);
const sum = (a: Index, b: Index): Index => combine(0, [a, b], [1, 1]);
const transposed = <T>(rows: readonly (readonly T[])[]): T[][] => rows[0].map((_, j) => rows.map((row) => row[j]));

/** Long rows, and the matrices of points, lie an odd number of cache lines apart, to fall on different sets. */
const pitchOf = (length: number): number => (length % (8 * LINE) === 0 ? length + LINE : length);
const spacingOf = (rows: number, length: number): number =>
  LINE * ((Math.ceil((rows * pitchOf(length)) / LINE) + 1) | 1);

/** Some rows of tiles, in each of some images. */
interface Pass {
  readonly first: Index;
  readonly images: number;
  readonly top: Index;
  readonly rows: number;
}

class WinogradWriter {
  private readonly lanes: number;
  private readonly filters: number;
  /** The vectors that hold the filters. */
  private readonly vectors: number;
  /** The channels of all the phases of the strides. */
  private readonly depth: number;
  /** Down and across: the tiles of an image, the windows of a tile, and its points. */
  private readonly tiles: number[];
  private readonly windows: number[];
  private readonly points: number[];
  /** The most that a pass takes. */
  private readonly most: Pick<Pass, 'images' | 'rows'>;
  /** By point, down and across: `[tile, depth]`, `[tile, vector]` and `[depth, vector]`. */
  private readonly imagePoints: Room;
  private readonly resultPoints: Room;
  private readonly filterPoints: Room;

  constructor(
    private readonly w: KernelWriter,
    private readonly kernel: ConvolveKernel,
    private readonly layer: Winograd,
  ) {
    const { axes, channels, batch, group } = layer;
    this.lanes = w.machine.lanes;
    this.filters = kernel.extents.at(-1)!;
    this.vectors = Math.ceil(this.filters / this.lanes);
    this.depth = axes[0].stride * axes[1].stride * channels;
    this.tiles = axes.map(tileCount);
    this.windows = axes.map(({ rule }) => rule.result.length);
    this.points = axes.map(({ rule }) => rule.image.length);
    const pitch = this.vectors * this.lanes;
    this.most = this.passOf(Math.max(Math.ceil(PASS.points / sizeOf(this.points)), PASS.leastTiles), group ?? batch);
    const tiles = this.most.images * this.most.rows * this.tiles[1];
    if (group === undefined) {
      [this.imagePoints, this.resultPoints] = this.overlapping(tiles, this.depth, pitch);
    } else {
      this.imagePoints = this.byPoint(tiles, this.depth, 1);
      this.resultPoints = this.byPoint(tiles, pitch, this.lanes);
    }
    this.filterPoints = this.byPoint(this.depth, pitch, this.lanes);
  }

  forward(): void {
    const { w, kernel, layer, lanes, most, tiles, windows, vectors, filters } = this;
    const [down, across] = layer.axes;
    this.eachFilterVector((tap, at, count, point) => {
      const read = (i: Index, j: Index): Value => {
        const [row, column, channel, filter] = tap(i, j);
        return w.reload(w.lanesOf(kernel.b, { point: [row, column, channel, filter], axis: 3, count }));
      };
      transform(w, this.matrices('filter'), read, (i, j, value) => w.store(vectorAt(w, at, i, j, ...point), value));
    });
    const images = this.images();
    const shape = [most.rows * windows[0], tiles[1] * windows[1], vectors * lanes];
    const results = reserveRoom(w, sizeOf(shape), stridesOf(shape));
    const zeros = windows.some((count) => count > 2)
      ? new ZeroWindows(w, {
          channels: layer.channels,
          strides: layer.axes.map(({ stride }) => stride),
          taps: layer.axes.map(({ rule }) => rule.filter[0].length),
          shape: [most.images, shape[0], across.windows],
        })
      : undefined;
    const share = (pass: Omit<Pass, 'rows'>, count: number, body: () => void): void =>
      w.share(layer.batch * tiles[0], combine(0, [pass.first, pass.top], [tiles[0], 1]), count, body);

    w.blocks(layer.batch, most.images, (first, count) => {
      share({ first, images: count, top: ZERO }, most.rows < tiles[0] ? tiles[0] : 1, () => {
        if (count === 1) images.open(first);
        w.blocks(down.windows, shape[0], (row, height) => {
          const top = this.tileRowAt(row);
          const pass = { first, images: count, top, rows: Math.ceil(height / windows[0]) };
          share(pass, 1, () => {
            this.transformImages(images, pass, (pixels, image) => zeros?.read(pixels, image, row, height));
            this.multiply(pass);
            w.repeat(count, (image) => {
              this.transformResults(pass, image, results);
              zeros?.join(image, height);
              w.nest([height, across.windows], -1, 1, ([y, x]) => {
                const mask = zeros?.maskAt(image, y, x);
                w.blocks(filters, lanes, (filter, taken) => {
                  const span = { point: [sum(first, image), sum(row, y), x, filter], axis: 3, count: taken };
                  const result = w.reload(vectorAt(w, results, y, x, filter));
                  w.storeAll(kernel.stores, span, mask === undefined ? result : w.op('and', result, mask));
                });
              });
            });
          });
        });
      });
    });
  }

  /** The sums of a group wait in memory between its passes, and are transformed back once. */
  filterGradient(group: number): void {
    const { w, kernel, layer, most, tiles, windows, filterPoints } = this;
    const images = this.images();
    const [row, column, image, filter] = kernel.b.strides;
    const gradients = paddedImages(
      w,
      { ...kernel.b, strides: [image, row, column, filter] },
      [...layer.axes.map((axis) => axis.windows), this.filters],
      [0, 0],
      tiles.map((count, k) => count * windows[k]),
    );
    const sumGroup = (number: Index, size: number): void => {
      w.nest([...this.points, this.depth, this.vectors], -1, 1, (point) => {
        w.store(vectorAt(w, filterPoints, ...point), w.int(0));
      });
      w.blocks(size, most.images, (start, count) => {
        const first = combine(0, [number, start], [group, 1]);
        if (count === 1) [images, gradients].forEach((each) => each.open(first));
        w.blocks(tiles[0], most.rows, (top, rows) => {
          const pass = { first, images: count, top, rows };
          this.transformImages(images, pass);
          this.transformGradients(gradients, pass);
          this.multiply(pass);
        });
      });
      this.eachFilterVector((tap, at, count, point) => {
        const read = (i: Index, j: Index): Value => w.reload(vectorAt(w, at, i, j, ...point));
        transform(w, this.matrices('filter').map(transposed), read, (i, j, value) => {
          const [y, x, channel, first] = tap(i, j);
          w.storeAll(kernel.stores, { point: [number, channel, y, x, first], axis: 4, count }, value);
        });
      });
    };
    const whole = Math.floor(layer.batch / group);
    const share = (number: Index, size: number): void =>
      w.share(kernel.extents[0], number, 1, () => sumGroup(number, size));
    w.repeat(whole, (number) => share(number, group));
    if (whole < kernel.extents[0]) share(constantIndex(whole), layer.batch % group);
  }

  /** Whole images if they are small, and else bands. A size that divides evenly is less code. */
  private passOf(wanted: number, batch: number): Pick<Pass, 'images' | 'rows'> {
    const near = (least: number, all: number): number => {
      for (let size = least; size < 2 * least; size++) if (all % size === 0) return size;
      return Math.min(least, all);
    };
    const [down, across] = this.tiles;
    if (down * across > 2 * wanted) return { images: 1, rows: near(Math.ceil(wanted / across), down) };
    return { images: near(Math.ceil(wanted / (down * across)), batch), rows: down };
  }

  /** A matrix for each point. */
  private byPoint(rows: number, length: number, step: number): Room {
    const apart = spacingOf(rows, length);
    return reserveRoom(this.w, sizeOf(this.points) * apart, [this.points[1] * apart, apart, pitchOf(length), step]);
  }

  /** The images' and the results' points. A product overwrites the operand of the one before, which is still in the cache. */
  private overlapping(tiles: number, depth: number, filters: number): [Room, Room] {
    const apart = Math.max(spacingOf(tiles, depth), spacingOf(tiles, filters));
    const { start, strides } = reserveRoom(this.w, (sizeOf(this.points) + 1) * apart, [this.points[1] * apart, apart]);
    return [
      { start: shifted(start, apart), strides: [...strides, pitchOf(depth), 1] },
      { start, strides: [...strides, pitchOf(filters), this.lanes] },
    ];
  }

  private matrices(name: keyof WinogradRule): Matrix[] {
    return this.layer.axes.map(({ rule }) => rule[name]);
  }

  private tileRowAt({ constant, terms }: Index): Index {
    const [size] = this.windows;
    return { constant: constant / size, terms: terms.map(([counter, factor]) => [counter, factor / size]) };
  }

  private images(): Padded {
    const { axes, channels } = this.layer;
    const sides = axes.map(({ stride }, k) => stride * ((this.tiles[k] - 1) * this.windows[k] + this.points[k]));
    const before = axes.map((axis) => axis.before);
    return paddedImages(this.w, this.kernel.a, [...axes.map(({ length }) => length), channels], before, sides);
  }

  /** Visits each phase, channel and vector of filters, with the place in the filter of each of its taps. */
  private eachFilterVector(
    body: (tap: (i: Index, j: Index) => Index[], at: Room, count: number, point: Index[]) => void,
  ): void {
    const { w, layer, filterPoints } = this;
    const [s, t] = layer.axes.map(({ stride }) => stride);
    const room = { ...filterPoints, strides: filterPoints.strides.with(-1, 1) };
    w.nest([s, t, layer.channels, this.filters], 3, this.lanes, ([p, q, channel, filter], count) => {
      const tap = (i: Index, j: Index): Index[] => [
        shifted(p, s * i.constant),
        shifted(q, t * j.constant),
        channel,
        filter,
      ];
      body(tap, room, count, [combine(0, [p, q, channel], stridesOf([s, t, layer.channels])), filter]);
    });
  }

  /** Visits the tiles of one image of a pass, each with its number in the pass and its row and column there. */
  private eachTile({ rows }: Pass, image: Index, body: (tile: Index, y: Index, x: Index) => void): void {
    const across = this.tiles[1];
    this.w.nest([rows, across], -1, 1, ([y, x]) => body(combine(0, [image, y, x], [rows * across, across, 1]), y, x));
  }

  /** Visits the tiles of all images of a pass. A lone image is open already, since it may last for several passes. */
  private eachTileOf(
    source: Padded,
    pass: Pass,
    body: (pixels: Pixels, tile: Index, y: Index, x: Index) => void,
    afterImage?: (pixels: Pixels, image: Index) => void,
  ): void {
    this.w.repeat(pass.images, (image) => {
      const number = sum(pass.first, image);
      if (pass.images > 1) source.open(number);
      this.eachTile(pass, image, (tile, y, x) => body(source.pixels(number), tile, sum(pass.top, y), x));
      afterImage?.(source.pixels(number), image);
    });
  }

  private transformImages(images: Padded, pass: Pass, afterImage?: (pixels: Pixels, image: Index) => void): void {
    const { w, lanes, layer, windows } = this;
    const [s, t] = layer.axes.map(({ stride }) => stride);
    const run = t * layer.channels;
    const transformTile = (pixels: Pixels, tile: Index, y: Index, x: Index): void => {
      // A run's last vector may spill into the next run, which is written after it.
      w.nest([s, Math.ceil(run / lanes)], -1, 1, ([phase, v]) => {
        const [channel, k] = [combine(0, [v], [lanes]), combine(0, [phase, v], [run, lanes])];
        const read = (i: Index, j: Index): Value =>
          pixels(combine(0, [y, i, phase], [s * windows[0], s, 1]), combine(0, [x, j], [t * windows[1], t]), channel);
        transform(w, this.matrices('image'), read, (i, j, value) => {
          w.store(vectorAt(w, this.imagePoints, i, j, tile, k), value);
        });
      });
    };
    this.eachTileOf(images, pass, transformTile, afterImage);
  }

  private transformGradients(gradients: Padded, pass: Pass): void {
    const { w, windows } = this;
    this.eachTileOf(gradients, pass, (pixels, tile, y, x) => {
      w.repeat(this.vectors, (v) => {
        const read = (i: Index, j: Index): Value =>
          pixels(
            combine(0, [y, i], [windows[0], 1]),
            combine(0, [x, j], [windows[1], 1]),
            combine(0, [v], [this.lanes]),
          );
        transform(w, this.matrices('result').map(transposed), read, (i, j, value) => {
          w.store(vectorAt(w, this.resultPoints, i, j, tile, v), value);
        });
      });
    });
  }

  private transformResults(pass: Pass, image: Index, results: Room): void {
    const { w, windows } = this;
    this.eachTile(pass, image, (tile, y, x) => {
      w.repeat(this.vectors, (v) => {
        const corner = [y, x, v].map((index, k) => combine(0, [index], [windows[k] ?? this.lanes]));
        const read = (i: Index, j: Index): Value => w.reload(vectorAt(w, this.resultPoints, i, j, tile, v));
        transform(w, this.matrices('result'), read, (i, j, value) => {
          w.store(vectorAt(w, within(results, corner, 0), i, j), value);
        });
      });
    });
  }

  /**
   * The transforms would wait for memory, while the products leave it idle. So each point's product fetches its share of
   * what is touched next: the next pass's operands, and this pass's results.
   */
  private fetchAhead({ first, images, rows }: Pass, point: Index): void {
    const { w, kernel, layer } = this;
    if (!w.machine.prefetches || rows < this.tiles[0] || images === layer.batch) return;
    const fetch = ({ buffer, offset }: Access, perImage: number, ahead: number): void => {
      if (buffer.bytes || buffer.size <= 2 * CACHED.second || perImage * layer.batch !== buffer.size) return;
      // A large image would push the pass's own points out of the cache.
      if (images * perImage > CACHED.second / 4) return;
      const lines = Math.ceil((images * perImage) / LINE / sizeOf(this.points));
      w.repeat(lines, (line) => {
        const index = combine(offset + ahead * perImage, [first, point, line], [perImage, lines * LINE, LINE]);
        w.prefetch({ pointer: w.pointerTo(buffer), index });
      });
    };
    fetch(kernel.a, kernel.a.strides[0], images);
    if (layer.group !== undefined) return fetch(kernel.b, kernel.b.strides[2], images);
    const touched = [...loadsOf(valuesOf(kernel.stores)), ...kernel.stores.map(({ access }) => access)];
    for (const access of touched) fetch(access, access.strides[0], 0);
  }

  private multiply(pass: Pass): void {
    const { w, depth, vectors } = this;
    const tiles = pass.images * pass.rows * this.tiles[1];
    w.nest(this.points, -1, 1, (point) => {
      this.fetchAhead(pass, combine(0, point, [this.points[1], 1]));
      const [a, result, filter] = [this.imagePoints, this.resultPoints, this.filterPoints].map((room) =>
        within(room, point),
      );
      const byChannel = { ...a, strides: a.strides.toReversed() };
      multiplyInScratch(
        w,
        this.layer.group === undefined
          ? { a, b: filter, c: result, rows: tiles, depth, vectors, adds: false }
          : { a: byChannel, b: result, c: filter, rows: depth, depth: tiles, vectors, adds: true },
      );
    });
  }
}

export function writeWinograd(w: KernelWriter, kernel: ConvolveKernel, layer: Winograd): void {
  const writer = new WinogradWriter(w, kernel, layer);
  if (layer.group === undefined) writer.forward();
  else writer.filterGradient(layer.group);
}
