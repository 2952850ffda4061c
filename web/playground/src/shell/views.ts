import { view as doctor } from "../doctor/view";
import { view as race } from "../race/view";
import { view as rates } from "../rates/view";
import { view as sandbox } from "../sandbox/view";
import { view as scenes } from "../scenes/view";
import type { View } from "./view";

/** The tabs, in order. */
export const views: View[] = [race, sandbox, rates, scenes, doctor];
