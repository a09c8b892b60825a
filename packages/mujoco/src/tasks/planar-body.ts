/* Bodies that move in the x-z plane, as trees of capsules, and the MJCF text for them. Metres, radians and kilograms. */

/** x (forward) and z (up). */
export type Point = readonly [x: number, z: number];

export interface Capsule {
  /** From the link's pivot. */
  readonly centre: Point;
  /** The angle of its axis from the vertical, towards +x. */
  readonly tilt?: number;
  /** Of the cylinder between the two caps. */
  readonly halfLength: number;
  readonly radius: number;
  /** Replaces the body's. */
  readonly friction?: number;
}

export interface Joint {
  /** `pitch` tips the top towards +x, and `backPitch` towards −x. */
  readonly motion: 'forward' | 'up' | 'pitch' | 'backPitch';
  /** What its position reads in the first pose. */
  readonly ref?: number;
  readonly range?: readonly [number, number];
  readonly stiffness?: number;
  readonly damping?: number;
  readonly armature?: number;
  /** The force or torque of its motor for a control of 1. Default: no motor. */
  readonly gear?: number;
}

export interface Link {
  readonly name: string;
  /** From the parent's pivot. */
  readonly pivot: Point;
  readonly joints: readonly Joint[];
  readonly capsules: readonly Capsule[];
  readonly children?: readonly Link[];
}

type Attributes = Readonly<Record<string, string | number | readonly number[] | undefined>>;

export interface PlanarBody {
  readonly root: Link;
  readonly timestep: number;
  readonly integrator: 'Euler' | 'RK4';
  /** Controls lie within ± this. */
  readonly controlLimit: number;
  /** Spread evenly over the capsules' volume. Default: the density of water. */
  readonly mass?: number;
  /** What the capsules collide with. Contacts between two of them have friction, unless they are `slippery`. */
  readonly collides: 'nothing' | 'floor' | 'everything' | 'everything, slippery';
  /** MJCF attributes of every geom, the floor included. */
  readonly contacts?: Attributes;
  /** Where the floor differs from `contacts`. */
  readonly floor?: Attributes;
  /** MJCF attributes of every joint. */
  readonly limits?: Attributes;
  /** Whether `sensordata` holds the velocity of the centre of mass. */
  readonly speedometer?: boolean;
}

export const degrees = (angle: number): number => (angle * Math.PI) / 180;

/** The joints of a link that moves freely in the plane. Its height reads `height` in the first pose. */
export const floating = (height = 0): Joint[] => [
  { motion: 'forward' },
  { motion: 'up', ref: height },
  { motion: 'pitch' },
];

/** Each link as the only child of the one before it. */
export function chain([first, ...rest]: readonly Link[]): Link {
  return rest.length === 0 ? first : { ...first, children: [chain(rest)] };
}

const MOTIONS = {
  forward: { type: 'slide', axis: [1, 0, 0] },
  up: { type: 'slide', axis: [0, 0, 1] },
  pitch: { type: 'hinge', axis: [0, 1, 0] },
  backPitch: { type: 'hinge', axis: [0, -1, 0] },
};

const COLLISIONS = {
  nothing: { contype: 0, conaffinity: 0 },
  floor: { conaffinity: 0 },
  everything: {},
  'everything, slippery': { condim: 1 },
};

function element(tag: string, attributes: Attributes, ...children: string[]): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const text = given.map(([name, value]) => ` ${name}="${[value].flat().join(' ')}"`).join('');
  return `<${tag}${text}>${children.join('')}</${tag}>`;
}

/** A link and all below it, depth first. */
export const linksOf = (link: Link): Link[] => [link, ...(link.children ?? []).flatMap(linksOf)];
const volumeOf = ({ radius, halfLength }: Capsule): number =>
  Math.PI * radius ** 2 * (2 * halfLength + (4 / 3) * radius);
const inSpace = ([x, z]: Point): number[] => [x, 0, z];

function linkElement({ name, pivot, joints, capsules, children = [] }: Link, body: PlanarBody): string {
  return element(
    'body',
    { name, pos: inSpace(pivot) },
    ...joints.map(({ motion, gear: _, ...figures }) =>
      element('joint', { name: `${name}-${motion}`, ...MOTIONS[motion], ...figures }),
    ),
    ...capsules.map(({ centre, tilt = 0, halfLength, radius, friction }) => {
      const place = { pos: inSpace(centre), axisangle: [0, 1, 0, tilt] };
      return element('geom', {
        type: 'capsule',
        ...place,
        size: [radius, halfLength],
        friction,
        ...COLLISIONS[body.collides],
      });
    }),
    ...children.map((child) => linkElement(child, body)),
  );
}

/** The MJCF text of a body. Its joints and motors are numbered depth first. */
export function toMjcf(body: PlanarBody): string {
  const { root, timestep, integrator, controlLimit, mass } = body;
  const links = linksOf(root);
  const volume = links.flatMap(({ capsules }) => capsules).reduce((sum, capsule) => sum + volumeOf(capsule), 0);
  const motors = links.flatMap(({ name, joints }) =>
    joints
      .filter(({ gear }) => gear !== undefined)
      .map(({ motion, gear }) =>
        element('motor', { joint: `${name}-${motion}`, gear, ctrlrange: [-controlLimit, controlLimit] }),
      ),
  );
  const geoms = element('geom', { density: mass && mass / volume, ...body.contacts });
  return element(
    'mujoco',
    {},
    element('compiler', { angle: 'radian' }),
    element('option', { timestep, integrator }),
    // The default of many megabytes for each instance would fill WebAssembly's address space in a large batch.
    element('size', { memory: '256K' }),
    element('default', {}, geoms, element('joint', body.limits ?? {})),
    element(
      'worldbody',
      {},
      element('geom', { type: 'plane', size: [0, 0, 1], ...body.floor }),
      linkElement(root, body),
    ),
    element('actuator', {}, ...motors),
    element('sensor', {}, body.speedometer ? element('subtreelinvel', { body: root.name }) : ''),
  );
}
