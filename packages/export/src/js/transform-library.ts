/**
 * The transforms of @rl/envs as source, with the same arithmetic in the same order. Each rule takes the array to fill,
 * its settings and its sources, and gives a function of the steps so far, which forgets the past at 0.
 */
export const TRANSFORM_LIBRARY = {
  stack: `/** The latest frames, the oldest first. */
const stack = (to, { padsWithZeros }, from) => (step) => {
  if (step > 0) to.copyWithin(0, from.length);
  else if (padsWithZeros) to.fill(0);
  else for (let at = 0; at < to.length; at += from.length) to.set(from, at);
  to.set(from, to.length - from.length);
};`,

  pool: `/** The larger of each value and the one before it. */
function pool(to, _, from) {
  const previous = from.slice();
  return (step) => {
    for (let i = 0; i < to.length; i++) to[i] = step > 0 ? Math.max(from[i], previous[i]) : from[i];
    previous.set(from);
  };
}`,

  pixel: `/** How a weighted mean of pixels is stored. */
const pixel = (to, low, high) =>
  to instanceof Int32Array ? (mean) => Math.floor(mean + 0.5) : (mean) => Math.min(Math.max(mean, low), high);`,

  grayscale: `function grayscale(to, { low, high }, from) {
  const stored = pixel(to, low, high);
  return () => {
    for (let i = 0; i < to.length; i++)
      to[i] = stored(0.299 * from[3 * i] + 0.587 * from[3 * i + 1] + 0.114 * from[3 * i + 2]);
  };
}`,

  resize: `/** Each new pixel is the mean of the area that it covers. */
function resize(to, { low, high, given, shape: [height, width, channels = 1] }, from) {
  const overlaps = (before, after) =>
    Array.from({ length: after }, (_, target) => {
      const found = [];
      for (let source = Math.floor((target * before) / after); source * after < (target + 1) * before; source++) {
        const length = Math.min((source + 1) * after, (target + 1) * before) - Math.max(source * after, target * before);
        found.push({ source, share: length / before });
      }
      return found;
    });
  const rows = overlaps(given[0], height);
  const columns = overlaps(given[1], width);
  const wide = new Float64Array(given[1] * channels);
  const stored = pixel(to, low, high);
  return () => {
    for (let y = 0, at = 0; y < height; y++) {
      wide.fill(0);
      for (const { source, share } of rows[y])
        for (let i = 0; i < wide.length; i++) wide[i] += share * from[source * wide.length + i];
      for (let x = 0; x < width; x++) {
        for (let channel = 0; channel < channels; channel++) {
          let mean = 0;
          for (const { source, share } of columns[x]) mean += share * wide[source * channels + channel];
          to[at++] = stored(mean);
        }
      }
    }
  };
}`,

  crop: `const crop = (to, { top, left, given, shape: [height, width, channels = 1] }, from) => () => {
  for (let y = 0; y < height; y++) {
    const start = ((top + y) * given[1] + left) * channels;
    to.set(from.subarray(start, start + width * channels), y * width * channels);
  }
};`,

  fraction: `const fraction = (to, _, from) => () => {
  for (let i = 0; i < to.length; i++) to[i] = from[i] / 255;
};`,

  standardize: `const standardize = (to, { mean, deviation, clip }, from) => () => {
  for (let i = 0; i < to.length; i++) to[i] = Math.min(Math.max((from[i] - mean[i]) / deviation[i], -clip), clip);
};`,

  join: `/** Puts arrays end to end. An integer dtype must hold each value as it is. */
const join = (to, { dtype }, ...parts) => () => {
  let at = 0;
  for (const part of parts) {
    for (const x of part) {
      to[at++] = x;
      if (!(to instanceof Int32Array) || (dtype === 'uint8' ? x & 255 : x | 0) === x) continue;
      throw new RangeError(\`act: the observation holds \${x}, which \${dtype} cannot hold.\`);
    }
  }
};`,

  appendTime: `const appendTime = (to, { scale }, from = []) => (step) => {
  to.set(from);
  to[from.length] = scale * step;
};`,

  toBounds: `/** Clips an action, after perhaps rescaling it from [-1, 1]. */
const toBounds = (action, { low, high, rescales }) =>
  action.map((x, i) => {
    const scaled = rescales ? high[i] / 2 + low[i] / 2 + (high[i] / 2 - low[i] / 2) * x : x;
    return Math.min(Math.max(scaled, low[i]), high[i]);
  });`,

  control: `/** Takes each frame through the stages, and asks the policy only when no stage repeats the last action. */
function control(policy, { load, stages, observation, answer }) {
  const steps = stages.map(() => 0);
  let action;
  return {
    act(frame) {
      load(frame);
      const isFirst = action === undefined;
      for (let i = 0; i < stages.length; i++) {
        const { rules, repeat } = stages[i];
        const step = isFirst ? 0 : steps[i] + 1;
        // A stage that repeats counts the frames of one action.
        for (const rule of rules) rule(repeat && step > 0 ? (step - 1) % repeat : step);
        steps[i] = step;
        if (repeat && step % repeat !== 0) return answer(action);
      }
      action = policy.act(observation);
      return answer(action);
    },
    reset() {
      action = undefined;
      policy.reset();
    },
  };
}`,
} as const;
