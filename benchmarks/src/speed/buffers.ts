// Usage: node benchmarks/dist/speed/buffers.js [--filter REGEX] [--json FILE]
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { measureBufferRow, type BufferResult } from './buffers-measure.js';
import { BUFFER_ROWS, SCALING_WORKLOADS } from './buffers-workloads.js';
import { Peer } from './peer.js';
import { contestant, median, pairedRatio, takeTurns } from './timing.js';

const { values } = parseArgs({ options: { filter: { type: 'string', default: '' }, json: { type: 'string' } } });
const filter = new RegExp(values.filter);
const microseconds = (seconds: number): string => `${(seconds * 1e6).toFixed(1)} µs`.padStart(12);

const machine: Record<string, string> = { cpu: cpus()[0].model, node: process.version };
const rows: BufferResult[] = [];
const chosen = BUFFER_ROWS.filter(({ name }) => filter.test(name));
if (chosen.length > 0) {
  const peers = new Peer('buffers.py');
  try {
    console.log(Object.assign(machine, { peers: await peers.versions() }));
    console.log(['peer', 'ours', 'with into'].map((title) => title.padStart(12)).join(''), '  ratio');
    for (const row of chosen) {
      const result = await measureBufferRow(row, peers);
      const times = [result.peerMedianSeconds, result.medianSeconds, result.reusingMedianSeconds].map(microseconds);
      console.log(times.join(''), `${result.ratio.toFixed(1)}×`.padStart(7), row.name);
      rows.push(result);
    }
  } finally {
    peers.close();
  }
}
const ratios = rows.filter(({ peer }) => peer === 'torchrl').map(({ ratio }) => ratio);
if (ratios.length > 0) {
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  console.log(
    `${ratios.length} TorchRL rows: least ${Math.min(...ratios).toFixed(1)}×, geometric mean ${mean.toFixed(1)}×`,
  );
}

const scaling = [];
for (const [sampler, workloadOf] of Object.entries(SCALING_WORKLOADS)) {
  const name = `sample_scaling[${sampler}-100000-1000000]`;
  if (!filter.test(name)) continue;
  const [small, large] = await takeTurns([100_000, 1_000_000].map((size) => contestant(workloadOf(size))));
  const result = { name, smallSeconds: median(small), largeSeconds: median(large), growth: pairedRatio(large, small) };
  console.log(
    microseconds(result.smallSeconds),
    microseconds(result.largeSeconds),
    `${result.growth.toFixed(2)}×`,
    name,
  );
  scaling.push(result);
}

if (values.json) writeFileSync(values.json, `${JSON.stringify({ machine, rows, scaling }, null, 2)}\n`);
