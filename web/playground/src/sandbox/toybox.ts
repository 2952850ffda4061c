// The things that can be put in the sandbox, and the housekeeping that keeps their number in bounds.
import type { BodyDef, Id, RagdollDef, Shape, Vec3, World } from "kickdrift";

/** In bodies. Beyond it, the oldest thing makes way for the newest. */
const mostLoad = 400;
const objectLoad = 10; // a rope or a ragdoll takes about as long to step as this many bodies
const abyss = -30; // the height below which things are gone for good

export const ropeRadius = 0.025;
const ropeLinkLength = 0.2;
const mostRopeLinks = 60;

/** A knife cuts only the first. */
export const categories = { cuttable: 1, ragdoll: 2 };

const corners = [
  { x: 0, y: 0.46 },
  { x: -0.4, y: -0.23 },
  { x: 0.4, y: -0.23 },
];

export const shapes = {
  triangle: { type: "polygon", vertices: corners },
  disc: { type: "sphere", radius: 0.3 },
  box: { type: "box", size: { x: 0.56, y: 0.56 } },
} satisfies Record<string, Shape>;

/** Where a rope ends: tied to a body, pinned in the air, or loose. */
export interface RopeEnd {
  point: Vec3;
  body?: Id;
  pinned?: boolean;
}

export function distance(a: Vec3, b: Vec3): number {
  return Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

export class Toybox {
  /** Oldest first, each with its load. */
  private readonly things = new Map<Id, number>();
  /** The body that each knot is tied to. */
  private readonly knots = new Map<Id, Id>();

  constructor(readonly world: World) {}

  get count(): number {
    return this.things.size;
  }

  addBody(def: BodyDef): Id {
    const body = { density: 10, material: { restitution: 0.2 }, rollingResistance: 0.02, ...def };
    return this.keep(this.world.addBody(body), 1);
  }

  addRagdoll(def: RagdollDef): Id {
    const filter = { category: categories.ragdoll };
    return this.keep(this.world.addRagdoll({ mass: 12, filter, ...def }), objectLoad);
  }

  /** With a `slack` of 0.1 it is a tenth longer than the way between its ends. */
  addRope(from: RopeEnd, to: RopeEnd, slack = 0): Id {
    const length = (1 + slack) * distance(from.point, to.point);
    const links = Math.min(Math.max(Math.round(length / ropeLinkLength), 2), mostRopeLinks);
    const pins = [...(from.pinned ? [0] : []), ...(to.pinned ? [links] : [])];
    const def = { from: from.point, to: to.point, length, links, pins, radius: ropeRadius, drag: 0.5 };
    const rope = this.world.addRope(def);
    const members = this.world.members(rope);
    this.tie(members[0], from.body);
    this.tie(members[links], to.body);
    return this.keep(rope, objectLoad);
  }

  private tie(knot?: Id, body?: Id): void {
    if (!knot || !body) return;
    this.world.attach(knot, body);
    this.knots.set(knot, body);
  }

  /** The body that a particle is tied to, or else the particle. */
  carrierOf(particle: Id): Id {
    const body = this.knots.get(particle);
    return body && this.world.has(body) ? body : particle;
  }

  private keep(thing: Id, load: number): Id {
    this.things.set(thing, load);
    let total = [...this.things.values()].reduce((sum, each) => sum + each);
    for (const [oldest, itsLoad] of this.things) {
      if (total <= mostLoad) break;
      this.discard(oldest);
      total -= itsLoad;
    }
    return thing;
  }

  private discard(thing: Id): void {
    this.world.remove(thing);
    this.things.delete(thing);
  }

  /** Removes what has fallen away. Objects go piece by piece, since part of a cut rope may still hang. */
  sweep(): void {
    const { world } = this;
    for (const kind of ["body", "particle"] as const) {
      const ids = world.list(kind);
      const positions = world.getPositions(ids);
      for (const id of ids.filter((_, i) => (positions[3 * i + 1] ?? 0) < abyss)) this.discard(id);
    }
    for (const object of world.list("object"))
      if (!world.members(object).some((member) => world.has(member))) this.discard(object);
    for (const knot of this.knots.keys()) if (!world.has(knot)) this.knots.delete(knot);
  }
}
