import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/dist/", "**/generated/"] },
  js.configs.recommended,
  ts.configs.strict,
  ts.configs.stylistic,
  // Tests hold code for Node and for the page side by side.
  { files: ["tests/**"], rules: { "no-undef": "off" } },
);
