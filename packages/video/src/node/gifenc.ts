import { createRequire } from 'node:module';

/** Red, green and blue, from 0 to 255. */
export type Color = readonly number[];

interface FrameOptions {
  readonly palette: readonly Color[];
  /** In milliseconds. */
  readonly delay: number;
  readonly transparent: boolean;
  readonly transparentIndex: number;
  readonly dispose: number;
}

interface Gifenc {
  GIFEncoder(): {
    writeFrame(indices: Uint8Array, width: number, height: number, options: FrameOptions): void;
    finish(): void;
    bytes(): Uint8Array;
  };
  /** It reads the whole buffer behind `rgba`. */
  quantize(rgba: Uint8Array, colors: number): Color[];
  nearestColorIndex(palette: readonly Color[], color: Color): number;
}

/** What is used of gifenc, which has no types and no ES module that Node can find. */
export const gifenc = createRequire(import.meta.url)('gifenc') as Gifenc;
