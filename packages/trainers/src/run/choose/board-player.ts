import type { BoardCells } from '../../model/inputs/board-cells.js';
import type { BoardInput, BoardPlayer } from '../../model/inputs/settings.js';
import { byCoordinates } from './player-coordinates.js';
import { byCodes, byHighest } from './player-marks.js';
import { best, CONTROLLED, type Sample } from './sample.js';

/** The highest value is often one of the codes, so it must follow the actions better by this factor. */
const HIGHEST_MARGIN = 1.01;

/** Finds the player of a board: what is nearly always there, keeps its size, and moves as the actions say. */
export function boardPlayer(sample: Sample, cells: BoardCells, codes: BoardInput['codes']): BoardPlayer | undefined {
  const candidates = [
    ...byCodes(sample, cells, codes),
    ...byCoordinates(sample, cells),
    ...byHighest(sample, cells, codes),
  ];
  return best(
    candidates,
    ({ player, locate }) => sample.control(locate) / ('highestOf' in player ? HIGHEST_MARGIN : 1),
    CONTROLLED,
  )?.player;
}
