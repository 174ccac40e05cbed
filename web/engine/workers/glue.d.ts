// Emscripten's output, which web/build/engine.ts resolves.
declare module "phasewalk-glue" {
  const glue: import("../protocol/instance.ts").Glue;
  export default glue;
}
