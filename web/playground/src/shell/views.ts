import type { View } from "./view";
// import race

// import sandbox

import { view as rates } from "../rates/view";

// import scenes

/** The tabs, in order. */
export const views: View[] = [
  // race

  // sandbox

  rates,

  // scenes
];
