import "./theme.css";
import "./page.css";
import "./controls.css";

import { load } from "kickdrift";
import { el, errorText } from "./dom";
import { startLoop } from "./loop";
import { notice, startTabs } from "./tabs";
import { themeSwitch } from "./theme";
import { views } from "./views";

function hasSimd(): boolean {
  // A module whose one function type returns a 128-bit vector.
  const probe = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b);
  return typeof WebAssembly === "object" && WebAssembly.validate(probe);
}

async function start(): Promise<void> {
  const nav = el("nav", { "aria-label": "Views" });
  const main = el("main");
  document.body.prepend(el("header", {}, el("h1", {}, "kickdrift"), nav, themeSwitch()), main);
  if (!hasSimd()) {
    const needs = "It needs WebAssembly with SIMD: Chrome 91, Firefox 89, Safari 16.4, or a later one.";
    main.append(notice("This browser cannot run the playground", needs));
    return;
  }
  try {
    startLoop(startTabs(views, await load(), nav, main));
  } catch (error) {
    main.append(notice("The playground could not start", errorText(error)));
  }
}

void start();
