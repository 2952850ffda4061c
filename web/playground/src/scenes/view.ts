// The Scenes view: a gallery and an editor beside the running scene.
import "./scenes.css";

import scenes from "bundled:scenes";
import { button } from "../shell/controls";
import { el, errorText } from "../shell/dom";
import { layout, row, section } from "../shell/layout";
import type { Library, MountedView, View } from "../shell/view";
import { Editor } from "./editor";
import { packScene, readSceneFile, saveFile, unpackScene } from "./files";
import { Player } from "./player";
import type { Fault } from "./protocol";
import { Runner } from "./runner";

const FIRST_SCENE = "wrecking-ball";
const TYPING_PAUSE_MS = 350;
const EXPORT_PATIENCE_SECONDS = 30;
/** In the fragment, `#scenes/kepler` names a scene of the gallery, and `#scenes/text/…` holds one. */
const TEXT_PREFIX = "text/";

class Scenes implements MountedView {
  private readonly gallery = el("div", { class: "scenes-gallery" });
  private readonly message = el("p", { class: "scenes-message", role: "status" });
  private readonly picker = el("input", { type: "file", accept: ".yaml,.yml,.json,.txt", hidden: true });
  private readonly exportButton = button("Export trace", () => this.exportTrace());
  private readonly editor: Editor;
  private readonly player: Player;
  private readonly exporter: Runner;
  private fileName = "";
  private typing?: ReturnType<typeof setTimeout>;

  constructor(element: HTMLElement, kd: Library) {
    const text = el("div", { class: "scenes-editor" });
    this.player = new Player(kd, (fault) => this.report(fault));
    this.exporter = new Runner(EXPORT_PATIENCE_SECONDS, ({ reason }) => {
      this.exportButton.disabled = false;
      this.say(true, `No trace: ${reason}`);
    });
    for (const scene of scenes) {
      const choose = button(scene.name.replaceAll("-", " "), () => {
        history.replaceState(null, "", `#scenes/${scene.name}`);
        this.show(scene.name);
      });
      choose.value = scene.name;
      this.gallery.append(choose);
    }
    this.picker.addEventListener("change", () => this.attempt(this.openPicked()));
    const actions = row(
      button("Open", () => this.picker.click()),
      button("Save", () => saveFile(this.fileName, "application/yaml", this.editor.text)),
      this.exportButton,
      button("Share", () => this.attempt(this.share())),
      this.picker,
    );
    const panel = [section("Gallery", this.gallery), section("", actions, text, this.message)];
    layout(element, this.player.parts, panel);
    this.editor = new Editor(text, () => this.edited());
  }

  frame(nowMs: number): void {
    this.player.frame(nowMs);
  }

  show(argument: string): void {
    const named = scenes.find(({ name }) => name === (argument || this.fileName ? argument : FIRST_SCENE));
    if (named) {
      this.open(`${named.name}.yaml`, named.text, named.name);
    } else if (argument.startsWith(TEXT_PREFIX)) {
      this.fileName ||= "scene.yaml";
      const unpacked = unpackScene(argument.slice(TEXT_PREFIX.length));
      this.attempt(unpacked.then((text) => this.open("scene.yaml", text)));
    } else if (argument) {
      this.fileName ||= "scene.yaml";
      this.say(true, `The gallery has no scene named '${argument}'.`);
    }
  }

  hide(): void {
    this.player.hide();
  }

  destroy(): void {
    clearTimeout(this.typing);
    this.player.destroy();
    this.exporter.stop();
    this.editor.destroy();
  }

  private open(fileName: string, text: string, galleryName = ""): void {
    clearTimeout(this.typing);
    this.fileName = fileName;
    for (const each of this.gallery.querySelectorAll("button"))
      each.ariaPressed = String(each.value === galleryName);
    this.editor.replace(text);
    this.run();
  }

  private edited(): void {
    clearTimeout(this.typing);
    this.typing = setTimeout(() => {
      // The address no longer stands for the text.
      if (location.hash.startsWith("#scenes/")) history.replaceState(null, "", "#scenes");
      this.run();
    }, TYPING_PAUSE_MS);
  }

  private run(): void {
    this.say(false, "Starting…");
    this.player.play(this.editor.text);
  }

  private report(fault?: Fault): void {
    this.editor.mark(fault);
    if (!fault) this.say(false, "");
    else if (!fault.line) this.say(true, fault.reason);
    else this.say(true, button(`Line ${fault.line}`, () => this.editor.goTo(fault)), " ", fault.reason);
  }

  private say(isFault: boolean, ...parts: (string | Node)[]): void {
    this.message.classList.toggle("fault", isFault);
    this.message.replaceChildren(...parts);
  }

  private attempt(work: Promise<void>): void {
    work.catch((error: unknown) => this.say(true, errorText(error)));
  }

  private async openPicked(): Promise<void> {
    const file = this.picker.files?.[0];
    this.picker.value = "";
    if (!file) return;
    this.open(file.name, await readSceneFile(file));
    history.replaceState(null, "", "#scenes");
  }

  private exportTrace(): void {
    const name = `${this.fileName.replace(/\.[^.]*$/, "")}.csv`;
    this.exportButton.disabled = true;
    this.say(false, "Running the scene to its end…");
    this.exporter.call("trace", this.editor.text, (bytes) => {
      this.exporter.stop();
      this.exportButton.disabled = false;
      saveFile(name, "text/csv", bytes);
      this.say(false, `Exported ${name}.`);
    });
  }

  private async share(): Promise<void> {
    history.replaceState(null, "", `#scenes/${TEXT_PREFIX}${await packScene(this.editor.text)}`);
    try {
      await navigator.clipboard.writeText(location.href);
      this.say(false, "Copied a link that holds the scene.");
    } catch {
      this.say(false, "The page's address now holds the scene; copy it from the address bar.");
    }
  }
}

export const view: View = { title: "Scenes", mount: (element, kd) => new Scenes(element, kd) };
