// Times whole updates beside TorchRL, eager and under torch.compile. Prints a Markdown table.
import { useRuntime } from '@rl/runtime';
import { Peer } from './peer.js';
import { contestant, median, pairedRatio, takeTurns } from './timing.js';
import { ppoUpdate, sacUpdate, type Update } from './update-workloads.js';

const RUNTIMES = ['native', 'wasm'] as const;
const MODES = ['eager', 'compiled'];
const UPDATES = [
  { name: 'B (SAC)', workload: 'sac', make: sacUpdate },
  { name: 'C (PPO)', workload: 'ppo', make: ppoUpdate },
];

const milliseconds = (times: readonly number[]): string => `${(1000 * median(times)).toPrecision(3)} ms`;

const peers = MODES.map(() => new Peer('updates.py'));
try {
  console.log(`${await peers[0].versions()}; Node ${process.versions.node}\n`);
  console.log('| Update | Runtime | Time | Compile | TorchRL, eager | TorchRL, compiled | Ratio to its faster mode |');
  console.log('| --- | --- | --- | --- | --- | --- | --- |');
  for (const { name, workload, make } of UPDATES) {
    for (const [i, mode] of MODES.entries()) await peers[i].prepare(workload, { mode });
    const ours: Update[] = [];
    for (const runtime of RUNTIMES) ours.push(await useRuntime(runtime).then(make));
    const times = await takeTurns([...peers.map(({ turn }) => turn), ...ours.map(contestant)], 0.3);
    const theirs = times.splice(0, MODES.length);
    RUNTIMES.forEach((runtime, i) => {
      const ratio = Math.min(...theirs.map((mode) => pairedRatio(mode, times[i])));
      const compile = `${ours[i].compileSeconds().toFixed(2)} s`;
      console.log(
        `| ${[name, runtime, milliseconds(times[i]), compile, ...theirs.map(milliseconds), `${ratio.toPrecision(3)}×`].join(' | ')} |`,
      );
    });
  }
} finally {
  peers.forEach((peer) => peer.close());
}
