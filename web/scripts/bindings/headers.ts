// The structs, enums and exported functions of the public headers and of those in web/wasm.
import { readdirSync, readFileSync } from "node:fs";
import { type Field, scalarSizes } from "../../package/src/runtime/layout.js";
import { children, comment, declarations, type Node, type RecordLayout, recordLayouts } from "./clang.js";

export interface Struct {
  size: number;
  comment: string;
  fields: Map<string, Field & { comment: string }>;
}

export interface Api {
  structs: Map<string, Struct>;
  enums: Map<string, Record<string, number>>;
  constants: Record<string, number>;
  functions: { name: string; result: string; parameters: { name: string; type: string }[] }[];
}

// Internal headers of plain values, which the glue hands over without a copy.
const readAsTheyAre = ["analysis/doctor/diagnosis.h"];

// What the headers say only in prose: which fields are private, and how long some arrays are.
const hiddenFields = /^(host|memory|private_)$/;
const countFields: Record<string, [name: string, per: number]> = {
  vertices: ["vertex_count", 1],
  points: ["count", 1],
  indices: ["triangle_count", 3],
};
const lengthConstants: Record<string, string> = {
  pose: "KD_RAGDOLL_JOINT_COUNT",
  previous_pose: "KD_RAGDOLL_JOINT_COUNT",
};

const aliases: Record<string, string> = {
  _Bool: "bool",
  int32_t: "int",
  "unsigned int": "uint32_t",
  size_t: "uint32_t",
  "unsigned char": "uint8_t",
  char: "uint8_t",
  kd_status: "pointer",
};

export function camelCase(name: string): string {
  return name.toLowerCase().replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

function plainType(spelling: string): string {
  if (spelling === "const char *") return "string";
  if (spelling.includes("*")) return "pointer";
  const name = spelling.replace(/\b(const|struct|enum) /g, "").trim();
  return aliases[name] ?? name;
}

function enumerators(node: Node): [string, number][] {
  const valueOf = (part: Node): string | undefined => part.value ?? part.inner?.map(valueOf).find(Boolean);
  let next = 0;
  return children(node, "EnumConstantDecl").map((constant) => {
    next = Number(valueOf(constant) ?? next) + 1;
    return [constant.name ?? "", next - 1];
  });
}

/** KD_SHAPE_BOX becomes "box": the words that all members share are left out. */
function shortNames(members: [string, number][]): Record<string, number> {
  let prefix = members[0]?.[0] ?? "";
  do prefix = prefix.replace(/[^_]*_?$/, "");
  while (!members.every(([name]) => name.startsWith(prefix)));
  const real = members.filter(([name]) => !name.endsWith("_COUNT"));
  return Object.fromEntries(real.map(([name, value]) => [camelCase(name.slice(prefix.length)), value]));
}

function readField(api: Api, node: Node, { offsets }: RecordLayout): Field | undefined {
  const name = node.name ?? "";
  const offset = offsets.get(name);
  const spelling = node.type?.qualType ?? "";
  if (offset === undefined || hiddenFields.test(name) || /void \*|\(|_fn \*/.test(spelling)) return undefined;

  const [countName, per] = countFields[name] ?? [name.replace(/s?$/, "_count"), 1];
  const countOffset = offsets.get(countName);
  const count = countOffset === undefined ? undefined : { offset: countOffset, per };
  const [, element, room] = /^(.*?) ?\[(\d+)\]$/.exec(spelling) ?? [];
  if (element) return { offset, type: plainType(element), length: Number(room), count };

  const [, target] = /^const (.*?) ?\*$/.exec(spelling) ?? [];
  const length = api.constants[lengthConstants[name] ?? ""];
  if (target && target !== "char" && (count || length))
    return { offset, type: plainType(target), indirect: true, length, count };
  return { offset, type: plainType(spelling) };
}

function readStruct(api: Api, node: Node, layout: RecordLayout): Struct {
  const fields: Struct["fields"] = new Map();
  for (const child of children(node, "FieldDecl")) {
    const field = readField(api, child, layout);
    if (field && (field.type in scalarSizes || api.structs.has(field.type) || api.enums.has(field.type)))
      fields.set(camelCase(child.name ?? ""), { ...field, comment: comment(child) });
  }
  // JavaScript's arrays know their own lengths.
  const counts = new Set([...fields.values()].map((field) => field.count?.offset));
  for (const [name, field] of fields) if (counts.has(field.offset)) fields.delete(name);
  return { size: layout.size, comment: comment(node), fields };
}

function readFunction(node: Node): Api["functions"][number] {
  return {
    name: node.name ?? "",
    result: plainType(node.type?.qualType.split("(")[0]?.trim() ?? ""),
    parameters: children(node, "ParmVarDecl").map((parameter, index) => ({
      name: camelCase(parameter.name ?? `argument_${index}`),
      type: plainType(parameter.type?.qualType ?? ""),
    })),
  };
}

export function readHeaders(root: string): Api {
  const own = readdirSync(`${root}/web/wasm`).filter((name) => name.endsWith(".h"));
  const glue = [...own.map((name) => `web/wasm/${name}`), ...readAsTheyAre];
  const headers = ["kickdrift/kickdrift.h", ...glue];
  const glueText = glue.map((path) => readFileSync(`${root}/${path}`, "utf8")).join();
  const isOurs = (name: string) => name.startsWith("kd_") || new RegExp(`\\b${name}\\b`).test(glueText);
  const layouts = recordLayouts(root, headers);

  const api: Api = { structs: new Map(), enums: new Map(), constants: {}, functions: [] };
  for (const node of declarations(root, headers)) {
    const name = node.name ?? "";
    const layout = layouts.get(name);
    if (node.kind === "EnumDecl") {
      Object.assign(api.constants, Object.fromEntries(enumerators(node)));
      if (name && isOurs(name)) api.enums.set(name, shortNames(enumerators(node)));
    } else if (node.kind === "RecordDecl" && node.completeDefinition && layout && isOurs(name)) {
      api.structs.set(name, readStruct(api, node, layout));
    } else if (node.kind === "FunctionDecl" && children(node, "VisibilityAttr").length > 0) {
      api.functions.push(readFunction(node));
    }
  }
  return api;
}
