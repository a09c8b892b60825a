// The rules. Training runs them in Node, so they must not touch the page.

export const WIDTH = 360;
export const HEIGHT = 480;
export const SHIP_Y = 420;
export const TICKS_PER_SECOND = 30;
export const ROUND_TICKS = 30 * TICKS_PER_SECOND;
export const FALL_SPEED = 7;
const SPACING = 160;
/** How near the ship must come to touch each kind of thing. */
const STAR_REACH = 36;
const ROCK_REACH = 28;

export const LEFT = 0;
export const STAY = 1;
export const RIGHT = 2;

interface Thing {
  x: number;
  y: number;
  isRock: boolean;
}

/** Catch the stars, and avoid the rocks. */
export class Game {
  x = WIDTH / 2;
  speed = 0;
  /** What is falling, lowest first. */
  things: Thing[] = [];
  stars = 0;
  ticks = 0;
  lastCatch = -Infinity;
  hasCrashed = false;
  private dropped = 0;

  /** Training passes a seeded generator, so that a run can be repeated. */
  constructor(private readonly random = { uniform: Math.random }) {
    for (let i = 0; i < 5; i++) this.drop();
  }

  /** Advances the game by one tick, with a move of LEFT, STAY or RIGHT. */
  tick(move: number): void {
    this.ticks++;
    const wanted = this.x + 0.7 * this.speed + 4.5 * (move - STAY);
    const x = Math.min(Math.max(wanted, 24), WIDTH - 24);
    this.speed = x - this.x;
    this.x = x;
    for (const thing of this.things) thing.y += FALL_SPEED;

    const [lowest] = this.things;
    const isTouched = Math.hypot(lowest.x - this.x, lowest.y - SHIP_Y) < (lowest.isRock ? ROCK_REACH : STAR_REACH);
    if (isTouched && lowest.isRock) {
      this.hasCrashed = true;
    } else if (isTouched || lowest.y > HEIGHT + 20) {
      if (isTouched) {
        this.stars++;
        this.lastCatch = this.ticks;
      }
      this.things.shift();
      this.drop();
    }
  }

  /** All that the bot sees, in any units: the ship, and where the next star and the next rock are from it. */
  view(): number[] {
    const ahead = this.things.filter(({ y }) => y < SHIP_Y + STAR_REACH);
    const star = ahead.find(({ isRock }) => !isRock)!;
    const rock = ahead.find(({ isRock }) => isRock)!;
    return [this.x, this.speed, star.x - this.x, SHIP_Y - star.y, rock.x - this.x, SHIP_Y - rock.y];
  }

  /** Every third thing is a rock, so there is always a next one of each kind. */
  private drop(): void {
    const y = (this.things.at(-1)?.y ?? SPACING) - SPACING;
    this.things.push({ x: 30 + (WIDTH - 60) * this.random.uniform(), y, isRock: ++this.dropped % 3 === 0 });
  }
}
