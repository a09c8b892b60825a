import type { MainModule } from '@mujoco/mujoco';

let loading: Promise<MainModule> | undefined;

/** MuJoCo's WebAssembly module. Each thread loads it once, on first use. */
export function loadEngine(): Promise<MainModule> {
  // Standard output belongs to the program's results.
  loading ??= import('@mujoco/mujoco').then(({ default: load }) => load({ print: console.error }));
  return loading;
}
