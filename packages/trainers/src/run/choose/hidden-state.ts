import { readColumns } from './hidden-state/columns.js';
import { earlierCue } from './hidden-state/cues.js';
import { readHistory } from './hidden-state/history.js';
import { missingSpeed } from './hidden-state/motion.js';
import { differentOutcomes } from './hidden-state/repeats.js';
import { vanishingSight } from './hidden-state/vanishing.js';
import { windowOntoMap } from './hidden-state/window.js';
import type { RandomPlay } from './random-play.js';

/**
 * A sentence of evidence, if random play shows that the past tells something that the present observation does not.
 * Each test predicts other episodes than it learned from, with the past and without it, so a game that is merely random
 * or hard to predict gives none. An observation of more than about 300 numbers is tested only where it repeats exactly.
 */
export function hiddenState({ steps }: Pick<RandomPlay, 'steps'>): string | undefined {
  const history = readHistory(steps);
  const columns = readColumns(history);
  const fitted =
    columns &&
    (missingSpeed(history, columns) ??
      windowOntoMap(history, columns) ??
      vanishingSight(history, columns) ??
      earlierCue(history, columns));
  return fitted ?? differentOutcomes(history);
}
