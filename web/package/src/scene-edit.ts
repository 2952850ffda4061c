// What `--set KEY=VALUE` does to a scene, done to its text. The rest of the text stays as it was written.
import { isAlias, isMap, isScalar, isSeq, type ParsedNode, parseDocument, type YAMLMap } from "yaml";
import type { SceneChange } from "./generated/types.js";
import { SceneError } from "./scene-error.js";
import { readYaml, type Tree } from "./scene-yaml.js";

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i;
const PLAIN_WORD = /^[\w.+-][\w.+*/^()-]*$/;

/** The child that the path's first step names, and the rest of the path. A name wins over an index. */
function step(parent: ParsedNode, path: string): [ParsedNode | null, string] | undefined {
  const children: [unknown, ParsedNode | null][] = [];
  if (isMap(parent))
    for (const { key, value } of parent.items) children.push([isScalar(key) && key.value, value]);
  if (isSeq(parent)) {
    for (const item of parent.items) children.push([isMap(item) && item.get("name"), item]);
    parent.items.forEach((item, index) => children.push([String(index), item]));
  }
  for (const [name, child] of children)
    if (typeof name === "string" && `${path}.`.startsWith(`${name}.`))
      return [child, path.slice(name.length + 1)];
  return undefined;
}

class Edit {
  private readonly isJson: boolean;

  constructor(
    private readonly text: string,
    private readonly value: string,
  ) {
    this.isJson = /^\s*\{\s*"/.test(text);
  }

  /** The text with the value at `path` below `node`, or undefined if there is no place for it. */
  set(node: ParsedNode | null, path: string): string | undefined {
    if (!node) return undefined;
    const [from, to] = node.range;
    const [child, rest] = (path && step(node, path)) || [];
    if (rest !== undefined) return this.set(child ?? null, rest);
    if (path && isMap(node)) return this.add(node, this.entry(path));
    if (path && isAlias(node)) return this.splice(from, to, `{<<: *${node.source}, ${this.entry(path)}}`);
    // An empty value begins right after its colon, or right before a comment.
    const before = from === to && this.text[from - 1] === ":" ? " " : "";
    const after = this.text[to] === "#" ? " " : "";
    return this.splice(from, this.endOf(node), before + this.nested(path) + after);
  }

  private add(map: YAMLMap.Parsed, entry: string): string {
    const [start] = map.range;
    const last = map.items.at(-1);
    if (!last) return this.splice(start + 1, start + 1, entry);
    if (map.flow) {
      const end = this.endOf(last.value ?? last.key);
      return this.splice(end, end, `, ${entry}`);
    }
    // Beside the other settings, before any long list.
    const next = map.items.find(({ value }, i) => i > 0 && (isMap(value) || isSeq(value)));
    const before = next ? map.items[map.items.indexOf(next) - 1] ?? last : last;
    const lineEnd = `${this.text}\n`.indexOf("\n", this.endOf(before.value ?? before.key));
    const indent = " ".repeat(start - this.text.lastIndexOf("\n", start) - 1);
    return this.splice(lineEnd, lineEnd, `\n${indent}${entry}`);
  }

  /** A block's range takes in the end of its last line. */
  private endOf({ range: [from, to] }: ParsedNode): number {
    return from + this.text.slice(from, to).trimEnd().length;
  }

  private entry(path: string): string {
    const [key = "", ...rest] = path.split(".");
    return `${this.scalar(key)}: ${this.nested(rest.join("."))}`;
  }

  private nested(path: string): string {
    return path ? `{${this.entry(path)}}` : this.scalar(this.value);
  }

  private scalar(text: string): string {
    return (this.isJson ? NUMBER : PLAIN_WORD).test(text) ? text : JSON.stringify(text);
  }

  private splice(from: number, to: number, inserted: string): string {
    return this.text.slice(0, from) + inserted + this.text.slice(to);
  }
}

/** Every value that is not empty, by its path. */
function leaves({ text, children }: Tree, path = "", found = new Map<string, string>()): Map<string, string> {
  if (text) found.set(path, text);
  children.forEach(({ key, value }, index) => leaves(value, `${path}\0${key?.text ?? index}`, found));
  return found;
}

/** Through anchors and merges an edit can reach further than it was meant to. */
function changesOneValue(before: string, after: string): boolean {
  try {
    const [was, is] = [leaves(readYaml(before)), leaves(readYaml(after))];
    const paths = new Set([...was.keys(), ...is.keys()]);
    return [...paths].filter((path) => was.get(path) !== is.get(path)).length <= 1;
  } catch {
    return false;
  }
}

/** Throws a SceneError if a change cannot be made without touching other values. */
export function editScene(text: string, changes: readonly SceneChange[]): string {
  for (const { key, value } of changes) {
    const edited = new Edit(text, value).set(parseDocument(text, { schema: "failsafe" }).contents, key);
    if (edited === undefined || !changesOneValue(text, edited))
      throw new SceneError(`${key} cannot be changed by itself in this text; set it to ${value} by hand`);
    text = edited;
  }
  return text;
}
