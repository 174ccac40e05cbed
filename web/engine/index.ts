// The public API. The same module serves a browser and Node.

export { type ErrorKind, PhasewalkError } from "./base/errors.ts";
export { type ExecuteOptions, type ExecuteResult, execute } from "./check/execute.ts";
export { type ValidateOptions, validate } from "./check/validate.ts";
export { type Dataset, type DatasetProgram, datasetNames, openDataset } from "./datasets/dataset.ts";
export { type DatasetListener, watchDatasets } from "./datasets/system.ts";
export { describeEncoder, encodeLiveRanges, evaluateEncoder, trainEncoder } from "./encoder/index.ts";
export type * from "./encoder/types.ts";
export type { DerivedObservation, DerivedReward } from "./env/derived.ts";
export type { Environment } from "./env/environment.ts";
export type * from "./env/environment-types.ts";
export { type MakeOptions, make } from "./env/make.ts";
export { makeProblem } from "./env/mlgo-environment.ts";
export { deserializeSpace, makeSpace, type Space } from "./env/spaces.ts";
export type { StateValidation } from "./env/state-validation.ts";
export { readDecisions } from "./formats/decision-list.ts";
export { type EpisodeState, readStates, statesEqual, writeStates } from "./formats/episode-states.ts";
export { pack, unpack } from "./formats/packing.ts";
export {
  type Link,
  prepareLink,
  type ReadLink,
  readLink,
  replayWarning,
  whyReplayDiffers,
  writeLink,
} from "./formats/share-link.ts";
export { currentVersions, firstRelease, llvmName, type Versions, whyFigureMoved } from "./formats/versions.ts";
export { analyseFunction, callGraph, describeValue } from "./inspect/analyses.ts";
export {
  collectRemarks,
  compareControlFlow,
  describePassApi,
  stepThrough,
  traceBackEnd,
  tracePasses,
  watchStep,
} from "./inspect/inspect.ts";
export type * from "./inspect/inspect-options.ts";
export { lines, mapLines, traceLine } from "./inspect/lines.ts";
export { collectTrajectories, evaluatePolicy, loadForProblem, replayDecisions, traceDecisions } from "./mlgo/mlgo.ts";
export { buildQuantiles, preprocess, readBuckets, tracesToNpz, writeBuckets } from "./mlgo/mlgo-data.ts";
export type * from "./mlgo/mlgo-options.ts";
export { trainPolicy } from "./mlgo/mlgo-training.ts";
export { baselineStep } from "./program/baselines.ts";
export { type FlagLines, spellFlags } from "./program/compiler-flags.ts";
export { emitFile, type FileFormat, fileFormats, type StateChoice } from "./program/emit.ts";
export { type NativeCommands, nativeCommands } from "./program/native-commands.ts";
export { loadProgram, type Program, readBenchmarkSource } from "./program/program.ts";
export { parseSequence, type ReadSequence, readSequence, type SequenceStart } from "./program/sequence.ts";
export { type SizePair, type SizeReport, type SymbolSizes, size, weighObject } from "./program/size.ts";
export { catalog, findByName, requireByName } from "./protocol/catalog.ts";
export type * from "./protocol/catalog-types.ts";
export type { SpaceDefinition, Value, Vector } from "./protocol/documents.ts";
export type * from "./protocol/inspect-types.ts";
export type { ExportedLine, LlvmOptionInfo, ObjectContents, Validation } from "./protocol/messages.generated.ts";
export type * from "./protocol/mlgo-types.ts";
export type * from "./protocol/search-types.ts";
export { type EvaluateOptions, type Evaluation, evaluateAll } from "./search/evaluate.ts";
export type { OwnReward } from "./search/own-reward.ts";
export { explore, minimise, search } from "./search/search.ts";
export type * from "./search/search-options.ts";
export { addBenchmark, type Benchmark, listBenchmarks } from "./source/benchmarks.ts";
export { CompileError, type Diagnostic, readDiagnostics } from "./source/diagnostics.ts";
export { areRunsHeld, HeldError, holdRuns, releaseRuns } from "./source/held-runs.ts";
export type { ProgramChoice } from "./source/program-choice.ts";
export {
  filesOf,
  isModule,
  isPassFile,
  isProgramFile,
  nameOfProgram,
  type ProgramFile,
  type ProgramFiles,
  stepOfPassFile,
} from "./source/program-files.ts";
export { type ProgramOptions, runSettingsOf } from "./source/program-options.ts";
export { type ClangCommand, readClangCommand } from "./source/read-flags.ts";
export { findTarget } from "./source/targets.ts";
export { type CompilerListener, watchCompiler } from "./toolchain/toolchain.ts";
export { type BackEndListener, type LoadListener, preload, preloadFirstPart, watchBackEnds } from "./workers/module.ts";
export { defaultWorkers, memoryInUse } from "./workers/pool.ts";

// The page and the command line share these with the engine. They are left out of the package's types.

/** @internal */
export { browserWorker } from "./base/platform.ts";
/** @internal */
export { remember } from "./base/remember.ts";
/** @internal */
export { ParallelWorkers, SupervisedWorker } from "./base/supervised-worker.ts";
/** @internal */
export { notChecked } from "./check/validate.ts";
/** @internal */
export { findDatasetName } from "./datasets/dataset.ts";
/** @internal */
export { splitPackageFile, storePackageFile } from "./datasets/debian.ts";
/** @internal */
export { commonFolder, isFolder, programsIn, readProgram } from "./datasets/disk.ts";
/** @internal */
export { awaitsValue } from "./source/flag-table.ts";
/** @internal */
export { listOf, wordsIn } from "./source/program-options.ts";
/** @internal */
export { movePaths } from "./source/read-flags.ts";
/** @internal */
export { isCompiler, quoteWord } from "./source/shell-words.ts";
