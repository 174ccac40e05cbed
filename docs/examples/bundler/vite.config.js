export default {
  base: "./",
  // Pre-bundling would move the package away from the files beside it.
  optimizeDeps: { exclude: ["phasewalk"] },
  worker: { format: "es" },
};
