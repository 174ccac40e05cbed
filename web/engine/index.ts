// The public API. The same module serves a browser and Node.
export { catalog } from "./catalog.ts";
export type * from "./catalog-types.ts";
export type { ExportedLine } from "./core.ts";
export type { Action, Environment, Spaces, StepInfo, StepLists, StepResult } from "./environment.ts";
export { type ErrorKind, PhasewalkError } from "./errors.ts";
export { type EvaluateOptions, type Evaluation, evaluateAll } from "./evaluate.ts";
export { type Link, type ReadLink, readLink, replayWarning, writeLink } from "./link.ts";
export { type MakeOptions, make } from "./make.ts";
export { type LoadListener, preload } from "./module.ts";
export { defaultWorkers, memoryInUse } from "./pool.ts";
export { loadProgram, type Program, type ProgramChoice, type ProgramFile, type ProgramOptions } from "./program.ts";
export { explore } from "./search.ts";
export type * from "./search-types.ts";
export { parseSequence } from "./sequence.ts";
export type { Value, Vector } from "./values.ts";
