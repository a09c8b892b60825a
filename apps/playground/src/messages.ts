import type { Progress, RunSummary, TrainedPolicy } from '@rl/trainers';
import type { Choice } from './choice.js';

/** The part of a policy that crosses threads. Its specs are those of the task. */
export type Program = TrainedPolicy['program'];

/** From the page to its worker. */
export type Command = { readonly kind: 'start'; readonly choice: Choice } | { readonly kind: 'pause' | 'resume' };

/** From the worker to its page. */
export type Report =
  | { readonly kind: 'progress'; readonly progress: Progress; readonly program?: Program }
  | { readonly kind: 'done'; readonly summary: RunSummary; readonly program: Program }
  | { readonly kind: 'failed'; readonly message: string };
