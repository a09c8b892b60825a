export const SIDE = 8;

type Cell = [x: number, y: number];

export interface Snake {
  /** From the head to the tail. */
  body: Cell[];
  heading: Cell;
  food: Cell;
}

/** Gives a whole number below `count`. */
type Pick = (count: number) => number;

const isOn = (cells: Cell[], [x, y]: Cell) => cells.some((cell) => cell[0] === x && cell[1] === y);

function freeCell(body: Cell[], pick: Pick): Cell {
  const cells = Array.from({ length: SIDE * SIDE }, (_, i): Cell => [i % SIDE, Math.floor(i / SIDE)]);
  const free = cells.filter((cell) => !isOn(body, cell));
  return free.length > 0 ? free[pick(free.length)] : body[0];
}

/** The heading after a turn: 0 is left, 1 straight on, and 2 right. */
const turned = ([x, y]: Cell, turn: number): Cell => (turn === 0 ? [y, -x] : turn === 2 ? [-y, x] : [x, y]);

const ahead = ({ body: [head] }: Snake, [x, y]: Cell): Cell => [head[0] + x, head[1] + y];

const isDeadly = ({ body }: Snake, cell: Cell) => cell.some((at) => at < 0 || at >= SIDE) || isOn(body, cell);

export function start(pick: Pick): Snake {
  const body: Cell[] = [3, 2, 1].map((x) => [x, 4]);
  return { body, heading: [1, 0], food: freeCell(body, pick) };
}

/** For each turn: whether it kills, and whether it leads towards the food. */
export function look(snake: Snake): number[] {
  const [x, y] = [0, 1].map((axis) => snake.food[axis] - snake.body[0][axis]);
  return [0, 1, 2].flatMap((turn) => {
    const way = turned(snake.heading, turn);
    return [Number(isDeadly(snake, ahead(snake, way))), Number(way[0] * x + way[1] * y > 0)];
  });
}

export function move(snake: Snake, turn: number, pick: Pick): 'died' | 'ate' | 'moved' {
  snake.heading = turned(snake.heading, turn);
  const head = ahead(snake, snake.heading);
  if (isDeadly(snake, head)) return 'died';
  snake.body.unshift(head);
  if (!isOn([snake.food], head)) {
    snake.body.pop();
    return 'moved';
  }
  snake.food = freeCell(snake.body, pick);
  return 'ate';
}
