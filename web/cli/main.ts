// The `phasewalk` command. Each subcommand is a file in the folder `commands`.
import { setFlagsFromString } from "node:v8";
import { Command } from "commander";
import { catalog, llvmName, watchDatasets } from "phasewalk";
import { respellClangFlags } from "./arguments/clang-flags.ts";
import { addCommands, addEmit } from "./commands/emit.ts";
import { addEnv } from "./commands/env.ts";
import { addEvaluate } from "./commands/evaluate.ts";
import { addFetch } from "./commands/fetch.ts";
import { addGrade } from "./commands/grade.ts";
import { addLines } from "./commands/lines.ts";
import { addLink } from "./commands/link.ts";
import { addList } from "./commands/list.ts";
import { addMlgo } from "./commands/mlgo.ts";
import { addRun } from "./commands/run.ts";
import { addScore } from "./commands/score.ts";
import { addExplore, addMinimise, addSearch } from "./commands/search.ts";
import { addServe } from "./commands/serve.ts";
import { addSite } from "./commands/site.ts";
import { addSize } from "./commands/size.ts";
import { addTune } from "./commands/tune.ts";
import { addExecute, addValidate } from "./commands/validate.ts";
import { watchStandardOutput } from "./io/interruption.ts";
import { note, reportFailure, showStatus } from "./io/output.ts";

const root = new Command("phasewalk")
  .description(`Step through, explore and search orderings of ${llvmName}'s passes.`)
  .version(catalog.version)
  .configureOutput({ outputError: (message, write) => write(message.replace(/^error:/, "phasewalk:")) });

for (const add of [
  addRun,
  addValidate,
  addExecute,
  addEmit,
  addSize,
  addLines,
  addCommands,
  addExplore,
  addSearch,
  addMinimise,
  addTune,
  addMlgo,
  addLink,
  addEvaluate,
  addScore,
  addGrade,
  addList,
  addFetch,
  addEnv,
  addServe,
  addSite,
])
  add(root);

// V8's settings are the whole process's, so the API leaves them alone.
root.hook("preAction", (_, command) => {
  // Most functions of LLVM and clang never run, so each is validated only when it is first called.
  setFlagsFromString("--wasm-lazy-validation");
  // By default V8 spends most of a short command optimising functions that will hardly run again, on the cores that the
  // workers need. Only `env` runs for long.
  if (command.name() !== "env") setFlagsFromString("--wasm-tiering-budget=400000000");
});

watchDatasets(({ task, name }) => (task === "downloading" ? note : showStatus)(`${task} ${name}`));
watchStandardOutput();
root.parseAsync(respellClangFlags(root, process.argv.slice(2)), { from: "user" }).catch(reportFailure);
