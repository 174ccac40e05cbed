/** Made by web/build/sandbox.ts. */
declare module "virtual:sandbox" {
  /** runtime.ts, as one classic script. */
  export const runtime: string;
  /** By their paths within the engine's folder. */
  export const engineFiles: string[];
}

declare module "*?raw" {
  const text: string;
  export default text;
}
