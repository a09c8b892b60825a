import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { UsageError, type Shape } from '@rl/tensor';
import { formatShape, sizeOf } from '@rl/tensor/internal';
import type { StoredArray } from '../../stored-array.js';
import type { StoredBlobs } from '../hdf5-file.js';

/** Gives four bytes a pixel: red, green, blue and opacity. */
type Decode = (bytes: Uint8Array) => { readonly data: Uint8ClampedArray } | null;

let decoder: Promise<Decode> | undefined;

/** MozJPEG descends from the library that Pillow uses, so the pixels equal those that Minari gives. */
async function loadDecoder(): Promise<Decode> {
  const require = createRequire(import.meta.url);
  const { default: instantiate } = await import('@jsquash/jpeg/codec/dec/mozjpeg_dec.js');
  const wasmBinary = readFileSync(require.resolve('@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm'));
  // The library only warns about a truncated image, and fills the rest with grey.
  let warned = false;
  const codec = await instantiate({ wasmBinary, printErr: () => (warned = true) } as never);
  return (bytes) => {
    warned = false;
    const image = codec.decode(bytes as Uint8Array<ArrayBuffer>, false);
    return warned ? null : image;
  };
}

/** The height and width in a JPEG's frame header, to be checked before the decoder allocates for them. */
function sizeIn(bytes: Uint8Array): string | undefined {
  const word = (at: number): number => bytes[at] * 256 + bytes[at + 1];
  for (let at = 2; bytes[at] === 0xff; at += 2 + word(at + 2)) {
    const isFrameHeader = bytes[at + 1] >= 0xc0 && bytes[at + 1] <= 0xc2;
    if (isFrameHeader) return [word(at + 5), word(at + 7)].join();
  }
  return undefined;
}

/** Whether Minari may have stored arrays of this shape as JPEG images. */
export function mayBeJpeg(shape: Shape): boolean {
  return shape.length === 2 || (shape.length === 3 && shape[2] === 3);
}

/** JPEG images of shape `[height, width]` or `[height, width, 3]`, as an array of their pixels. */
export function jpegFrames(blobs: StoredBlobs, shape: Shape): StoredArray {
  const [channels, size] = [shape[2] ?? 1, sizeOf(shape)];
  const reader: StoredArray['reader'] = async () => {
    const decode = await (decoder ??= loadDecoder());
    let next = 0;
    const pixelsOf = (bytes: Uint8Array): Uint8ClampedArray => {
      let image;
      try {
        image = sizeIn(bytes) === shape.slice(0, 2).join() ? decode(bytes) : null;
      } catch {
        // The library has exited, so the next image needs a new instance.
        decoder = undefined;
      }
      if (!image)
        throw new UsageError(`${blobs.name} is damaged: row ${next} is not a JPEG image of ${formatShape(shape)}.`);
      next++;
      return image.data;
    };
    return {
      read(rows) {
        const out = new Uint8Array(rows * size);
        blobs.read(next, rows).forEach((bytes, row) => {
          const pixels = pixelsOf(bytes);
          for (let from = 0, to = row * size; from < pixels.length; from += 4) {
            for (let channel = 0; channel < channels; channel++) out[to++] = pixels[from + channel];
          }
        });
        return out;
      },
    };
  };
  return { name: blobs.name, shape: [blobs.count, ...shape], type: 'uint8', reader };
}
