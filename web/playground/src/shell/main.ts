import "./theme.css";
import "./page.css";
import "./controls.css";

import { load } from "kickdrift";
import { el, errorText } from "./dom";
import { notice } from "./layout";
import { startLoop } from "./loop";
import { startTabs } from "./tabs";
import { themeSwitch } from "./theme";
import { views } from "./views";

async function start(): Promise<void> {
  const nav = el("nav", { "aria-label": "Views" });
  const main = el("main");
  document.body.prepend(el("header", {}, el("h1", {}, "kickdrift"), nav, themeSwitch()), main);
  try {
    startLoop(startTabs(views, await load(), nav, main));
  } catch (error) {
    main.append(notice("The playground could not start", errorText(error)));
  }
}

void start();
