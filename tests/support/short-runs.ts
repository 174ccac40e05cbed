/**
 * A test starts LLVM, uses it briefly and ends. Without this flag, V8 spends two thirds of that time optimising code that
 * will not run again. Benchmarks leave it out, since a user's browser does not have it.
 */
export const shortRunsFlag = "--wasm-tiering-budget=400000000";
