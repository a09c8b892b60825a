import { explainer, programPolicy, randomPolicy, type Explainer, type Policy } from '@rl/collectors';
import type { EnvDefinition } from '@rl/envs';
import type { CurrentPolicy } from './run-reader.js';

/** Plays by the newest policy of a run, or at random until there is one. */
export class Agent {
  acting: Policy & Partial<Disposable>;
  explain: Explainer;
  private loaded?: CurrentPolicy;

  constructor(
    readonly env: EnvDefinition,
    private readonly newest: () => CurrentPolicy | undefined,
  ) {
    this.acting = randomPolicy(env.action);
    this.explain = explainer(env);
  }

  get name(): string {
    return this.loaded?.name ?? 'chance, until the run has a policy to show';
  }

  /** Takes a newer policy, if there is one. */
  refresh(): void {
    const current = this.newest();
    if (!current || current === this.loaded) return;
    // A C compiler would take a core from the run for each new policy.
    const acting = programPolicy(current.policy.program, { action: this.env.action, runtime: 'wasm' });
    const explain = explainer(this.env, current.policy);
    this.close();
    this.acting = acting;
    this.explain = explain;
    this.loaded = current;
  }

  close(): void {
    this.acting[Symbol.dispose]?.();
    this.explain.close();
  }
}
