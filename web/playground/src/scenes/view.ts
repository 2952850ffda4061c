// The Scenes view: a gallery and an editor beside the running scene.
import "./scenes.css";

import scenes from "bundled:scenes";
import { editScene, type SceneChange } from "kickdrift/internal";
import { Report } from "../doctor/report";
import { button, filePicker } from "../shell/controls";
import { el, errorText } from "../shell/dom";
import { layout, row, section } from "../shell/layout";
import type { Library, MountedView, View } from "../shell/view";
import { Editor } from "./editor";
import { packScene, readSceneFile, saveFile, sceneFragment, TEXT_PREFIX, unpackScene } from "./files";
import { Player } from "./player";
import type { Fault } from "./protocol";
import { Runner } from "./runner";

const FIRST_SCENE = "wrecking-ball";
const TYPING_PAUSE_MS = 350;
const EXPORT_PATIENCE_SECONDS = 30;

class Scenes implements MountedView {
  private readonly gallery = el("div", { class: "scenes-gallery" });
  private readonly message = el("p", { class: "scenes-message", role: "status" });
  private readonly picker = filePicker({ accept: ".yaml,.yml,.json,.txt" }, (files) => this.open(files));
  private readonly exportButton = button("Export trace", () => this.exportTrace());
  private readonly doctor = new Report({
    onFix: (changes) => this.applyFix(changes),
    onClose: () => this.player.doctorButton.focus(),
  });
  private readonly editor: Editor;
  private readonly player: Player;
  private readonly exporter: Runner;
  private fileName = "";
  private typing?: ReturnType<typeof setTimeout>;

  constructor(element: HTMLElement, kd: Library) {
    const text = el("div", { class: "scenes-editor" });
    this.player = new Player(kd, (fault) => this.report(fault), () => this.examine());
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
    const actions = row(
      button("Open", () => this.picker.click()),
      button("Save", () => saveFile(this.fileName, "application/yaml", this.editor.text)),
      this.exportButton,
      button("Share", () => this.attempt(this.share())),
      this.picker,
    );
    const panel = [section("Gallery", this.gallery), section("", actions, text, this.message)];
    layout(element, [...this.player.parts, this.doctor], panel);
    this.editor = new Editor(text, () => this.edited());
  }

  frame(nowMs: number): void {
    this.player.frame(nowMs);
    this.doctor.draw();
  }

  show(argument: string): void {
    const named = scenes.find(({ name }) => name === (argument || this.fileName ? argument : FIRST_SCENE));
    if (named) {
      this.load(`${named.name}.yaml`, named.text, named.name);
    } else if (argument.startsWith(TEXT_PREFIX)) {
      this.fileName ||= "scene.yaml";
      const unpacked = unpackScene(argument.slice(TEXT_PREFIX.length));
      this.attempt(unpacked.then((text) => this.load("scene.yaml", text)));
    } else if (argument) {
      this.fileName ||= "scene.yaml";
      this.say(true, `The gallery has no scene named '${argument}'.`);
    }
  }

  open([file]: File[]): void {
    if (file) this.attempt(this.loadFile(file));
  }

  hide(): void {
    this.player.hide();
  }

  destroy(): void {
    clearTimeout(this.typing);
    this.player.destroy();
    this.exporter.stop();
    this.doctor.clear();
    this.editor.destroy();
  }

  private load(fileName: string, text: string, galleryName = ""): void {
    clearTimeout(this.typing);
    this.doctor.clear();
    this.fileName = fileName;
    for (const each of this.gallery.querySelectorAll("button"))
      each.ariaPressed = String(each.value === galleryName);
    this.editor.replace(text);
    this.run();
  }

  private edited(): void {
    clearTimeout(this.typing);
    this.doctor.clear();
    this.typing = setTimeout(() => this.runEdited(), TYPING_PAUSE_MS);
  }

  private runEdited(): void {
    // The address no longer stands for the text.
    if (location.hash.startsWith("#scenes/")) history.replaceState(null, "", "#scenes");
    this.run();
  }

  private examine(preface?: string): void {
    this.doctor.examine({ scene: this.editor.text }, preface);
    this.doctor.element.scrollIntoView({ block: "nearest" });
  }

  private applyFix(changes: SceneChange[]): void {
    try {
      this.editor.amend(editScene(this.editor.text, changes));
    } catch (error) {
      this.say(true, errorText(error));
      this.message.scrollIntoView({ block: "nearest" });
      return;
    }
    this.runEdited();
    this.player.doctorButton.focus();
    this.examine(`After setting ${changes.map(({ key, value }) => `${key} to ${value}`).join(" and ")}.`);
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

  private async loadFile(file: File): Promise<void> {
    this.load(file.name, await readSceneFile(file));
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
    history.replaceState(null, "", sceneFragment(await packScene(this.editor.text)));
    try {
      await navigator.clipboard.writeText(location.href);
      this.say(false, "Copied a link that holds the scene.");
    } catch {
      this.say(false, "The page's address now holds the scene; copy it from the address bar.");
    }
  }
}

export const view: View = {
  title: "Scenes",
  takes: ({ name }) => /\.(ya?ml|json)$/i.test(name),
  mount: (element, kd) => new Scenes(element, kd),
};
