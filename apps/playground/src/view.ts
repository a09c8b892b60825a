import type { Frame } from '@rl/collectors';
import type { Progress } from '@rl/trainers';
import { codeOf, usageOf, type Choice } from './choice.js';
import { formatCount, formatReturn, formatShort } from './format.js';
import { TASKS } from './tasks.js';

/* The page's elements. Everything is written into them as text, and nothing as HTML. */

const byId = <E extends HTMLElement>(id: string): E => document.getElementById(id) as E;

export const ELEMENTS = {
  form: byId<HTMLFormElement>('controls'),
  task: byId<HTMLSelectElement>('task'),
  algorithm: byId<HTMLSelectElement>('algorithm'),
  seed: byId<HTMLInputElement>('seed'),
  train: byId<HTMLButtonElement>('train'),
  reset: byId<HTMLButtonElement>('reset'),
  download: byId<HTMLButtonElement>('download'),
  downloadTypes: byId<HTMLButtonElement>('download-types'),
  freeze: byId<HTMLButtonElement>('freeze'),
  stage: byId<HTMLCanvasElement>('stage'),
  curve: byId('curve'),
};

/** Where a run stands, with what the main button then does. */
const ACTIONS = { ready: 'Train', training: 'Pause', paused: 'Resume', ended: 'Retrain' };
export type Phase = keyof typeof ACTIONS;

const write = (id: string, text: string): void => void (byId(id).textContent = text);

ELEMENTS.task.append(...TASKS.map(({ id, title }) => new Option(title, id)));

export function showChoice(choice: Choice): void {
  const { task, method, seed } = choice;
  if (ELEMENTS.algorithm.dataset.task !== task.id) {
    ELEMENTS.algorithm.replaceChildren(...task.methods.map(({ name, title }) => new Option(title, name)));
    ELEMENTS.algorithm.dataset.task = task.id;
  }
  [ELEMENTS.task.value, ELEMENTS.algorithm.value, ELEMENTS.seed.value] = [task.id, method.name, String(seed)];
  byId('good-score').hidden = task.good === undefined;
  write('goal', task.goal);
  write('training-code', codeOf(choice));
  write('using-code', usageOf(task));
}

export function showPhase(phase: Phase): void {
  ELEMENTS.train.textContent = ACTIONS[phase];
  ELEMENTS.reset.disabled = phase === 'ready';
}

/** A screen reader announces each of these, so they are few. */
export function showStatus(text: string, tone?: 'good' | 'bad'): void {
  write('status', text);
  byId('status').dataset.tone = tone ?? '';
}

/** Says who acts on the stage: the policy from after some steps, or none. */
export function showActor(steps: number | undefined): void {
  write('actor', steps === undefined ? 'Acting at random' : `After ${formatShort(steps)} steps`);
  ELEMENTS.download.disabled = ELEMENTS.downloadTypes.disabled = steps === undefined;
}

export function showFrame(frame: Frame): void {
  write('episode', `Episode ${frame.episode + 1} · return ${formatReturn(frame.return)}`);
}

export function showProgress(progress?: Progress): void {
  byId<HTMLProgressElement>('progress').value = progress ? progress.steps / progress.totalSteps : 0;
  write('return', progress?.recentReturn === undefined ? '–' : formatReturn(progress.recentReturn));
  write('steps', progress ? formatCount(progress.steps) : '–');
  write('episodes', progress ? formatCount(progress.episodes) : '–');
  write('time', progress ? `${progress.seconds.toFixed(1)} s` : '–');
}

/** Has the browser save some text as a file. */
export function save(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // Some browsers read it only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
