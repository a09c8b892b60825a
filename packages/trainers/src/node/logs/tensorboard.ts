import type { Row } from './row.js';

/* TensorBoard's event file: records of TFRecord, each holding one `tensorflow.Event` as a protocol buffer. */

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

/** CRC-32C, rotated and offset as TFRecord stores it. */
function checksumOf(bytes: Uint8Array): Buffer {
  const crc = ~bytes.reduce((sum, byte) => CRC_TABLE[(sum ^ byte) & 0xff] ^ (sum >>> 8), -1);
  return Buffer.from(Uint32Array.of(((crc >>> 15) | (crc << 17)) + 0xa282ead8).buffer);
}

function recordOf(event: Buffer): Buffer {
  const length = Buffer.from(BigUint64Array.of(BigInt(event.length)).buffer);
  return Buffer.concat([length, checksumOf(length), event, checksumOf(event)]);
}

const varint = (value: number): number[] =>
  value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
const WIRE_TYPES = { varint: 0, double: 1, bytes: 2, float: 5 };

function field(number: number, type: keyof typeof WIRE_TYPES, value: Buffer): Buffer {
  return Buffer.concat([
    Buffer.from([8 * number + WIRE_TYPES[type], ...(type === 'bytes' ? varint(value.length) : [])]),
    value,
  ]);
}

const wallTime = (time: number): Buffer => field(1, 'double', Buffer.from(Float64Array.of(time).buffer));

/** The record that a file starts with. */
export function eventFileHeader(time: number): Buffer {
  return recordOf(Buffer.concat([wallTime(time), field(3, 'bytes', Buffer.from('brain.Event:2'))]));
}

/** A row's values as scalars. TensorBoard groups tags by what comes before a slash, which here is the first dot. */
export function eventOf({ steps, time, ...values }: Row): Buffer {
  const scalars = Object.entries(values).map(([name, value]) => {
    const tag = field(1, 'bytes', Buffer.from(name.replace('.', '/')));
    return field(
      1,
      'bytes',
      Buffer.concat([tag, field(2, 'float', Buffer.from(Float32Array.of(value ?? NaN).buffer))]),
    );
  });
  const step = field(2, 'varint', Buffer.from(varint(steps)));
  return recordOf(Buffer.concat([wallTime(time), step, field(5, 'bytes', Buffer.concat(scalars))]));
}
