const number = new Float64Array(1);
const words = new Int32Array(number.buffer);
const lanes = new Int32Array(2);

function mix(word: number): void {
  const first = Math.imul(lanes[0] ^ word, 0x9e3779b1);
  const second = Math.imul(lanes[1] + word, 0x85ebca6b);
  lanes[0] = first ^ (first >>> 15);
  lanes[1] = second ^ (second >>> 13);
}

function add(value: unknown): void {
  if (typeof value === 'number' || typeof value === 'boolean') {
    number[0] = +value;
    mix(words[0]);
    mix(words[1]);
  } else if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const list = value as ArrayLike<unknown>;
    for (let i = 0; i < list.length; i++) add(list[i]);
  } else if (typeof value === 'object' && value !== null) {
    for (const key in value) add((value as Record<string, unknown>)[key]);
  }
}

/** A hash of 52 bits over the numbers in an observation, in the rewards before it, and of who moves. */
export function fingerprint(observation: unknown, rewards: Float64Array, mover: number): number {
  lanes[0] = 1;
  lanes[1] = 2;
  add(observation);
  add(rewards);
  mix(mover);
  return (lanes[0] >>> 12) * 2 ** 32 + (lanes[1] >>> 0);
}
