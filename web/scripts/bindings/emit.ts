// The TypeScript for an Api.
import { type Field, scalarSizes } from "../../package/src/runtime/layout.js";
import { type Api, camelCase, type Struct } from "./headers.js";

const scalarTypes: Record<string, string> = { bool: "boolean", string: "string" };

/** kd_world_def becomes WorldDef. */
function typeName(type: string): string {
  if (type in scalarSizes) return scalarTypes[type] ?? "number";
  return camelCase(`_${type.replace(/^kd_/, "")}`);
}

function docComment(text: string, indent = ""): string {
  const inJavaScript = text.replace(/`[a-z_]+`/g, camelCase).replaceAll("INFINITY", "Infinity");
  return text && `${indent}/** ${inJavaScript.replaceAll("*/", "* /")} */\n`;
}

function fieldType(field: Field): string {
  return typeName(field.type) + (field.length || field.count ? "[]" : "");
}

function interfaceSource(name: string, { comment, fields }: Struct): string {
  const lines = [...fields].map(
    ([key, field]) => `${docComment(field.comment, "  ")}  ${key}: ${fieldType(field)};\n`,
  );
  return `${docComment(comment)}export interface ${typeName(name)} {\n${lines.join("")}}`;
}

/** In WebAssembly's C convention a struct goes by address, and a returned one through a first argument. */
function signature(api: Api, { name, result, parameters }: Api["functions"][number]): string {
  const raw = (type: string) => (/^(u?int64_t|kd_id)$/.test(type) ? "bigint" : "number");
  const list = parameters.map((parameter) => `${parameter.name}_: ${raw(parameter.type)}`);
  const byAddress = api.structs.has(result);
  if (byAddress) list.unshift("result: number");
  return `  ${name}: (${list.join(", ")}) => ${byAddress || result === "void" ? "void" : raw(result)};`;
}

export function typesSource(api: Api): string {
  const union = (members: object) => Object.keys(members).map((member) => `"${member}"`).join(" | ");
  const names = [...Object.keys(scalarSizes), ...api.enums.keys(), ...api.structs.keys()];
  return [
    ...[...api.enums].map(([name, members]) => `export type ${typeName(name)} = ${union(members)};`),
    ...[...api.structs].map(([name, struct]) => interfaceSource(name, struct)),
    `export interface CTypes {\n${names.map((name) => `  ${name}: ${typeName(name)};\n`).join("")}}`,
    `export interface CFunctions {\n${api.functions.map((each) => signature(api, each)).join("\n")}\n}`,
  ].join("\n\n");
}

export function layoutsSource(api: Api): string {
  const json = (value: unknown) =>
    JSON.stringify(value, (key, part: unknown) => (key === "comment" ? undefined : part));
  const table = (rows: [string, unknown][]) =>
    `{\n${rows.map(([key, row]) => `  ${key}: ${json(row)},\n`).join("")}}`;
  const structs = [...api.structs].map(([name, { size, fields }]): [string, unknown] => [
    name,
    { size, fields: Object.fromEntries(fields) },
  ]);
  return [
    `export const structs = ${table(structs)};`,
    `export const enums = ${table([...api.enums])} as const;`,
    `export const constants = ${table(Object.entries(api.constants))} as const;`,
  ].join("\n\n");
}
