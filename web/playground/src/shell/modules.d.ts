// The modules that scripts/page.ts provides.

declare module "*.css";

/** The bundled source of a worker, for `startWorker`. */
declare module "*?worker" {
  const source: string;
  export default source;
}

/** Every file of scenes/, in order of name, which is without ".yaml". */
declare module "bundled:scenes" {
  const scenes: readonly { readonly name: string; readonly text: string }[];
  export default scenes;
}
