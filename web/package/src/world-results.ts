// What a world tells. All are plain objects of your own to keep.
import type { WorldDef } from "./generated/types.js";

export type {
  Hit,
  JointState,
  MassProperties,
  Motion,
  Pose,
  WorldEvent,
  WorldStats,
} from "./generated/types.js";

export type Settings = Omit<WorldDef, "dimensions" | "capacity" | "host">;
