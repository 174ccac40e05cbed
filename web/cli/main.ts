// The `phasewalk` command. Each subcommand is a file beside this one.
import { Command } from "commander";
import { catalog } from "phasewalk";
import { addCommands, addEmit } from "./emit.ts";
import { addEnv } from "./env.ts";
import { addEvaluate } from "./evaluate.ts";
import { addGrade } from "./grade.ts";
import { watchStandardOutput } from "./interruption.ts";
import { addLink } from "./link.ts";
import { addList } from "./list.ts";
import { addMlgo } from "./mlgo.ts";
import { reportFailure } from "./output.ts";
import { respellStd } from "./program.ts";
import { addRun } from "./run.ts";
import { addScore } from "./score.ts";
import { addExplore, addMinimise, addSearch } from "./search.ts";
import { addServe } from "./serve.ts";
import { addSite } from "./site.ts";
import { addExecute, addValidate } from "./validate.ts";

const root = new Command("phasewalk")
  .description("Step through, explore and search orderings of LLVM 19's passes.")
  .version(catalog.version)
  .configureOutput({ outputError: (message, write) => write(message.replace(/^error:/, "phasewalk:")) });

for (const add of [
  addRun,
  addValidate,
  addExecute,
  addEmit,
  addCommands,
  addExplore,
  addSearch,
  addMinimise,
  addMlgo,
  addLink,
  addEvaluate,
  addScore,
  addGrade,
  addList,
  addEnv,
  addServe,
  addSite,
])
  add(root);

watchStandardOutput();
root.parseAsync(respellStd(process.argv)).catch(reportFailure);
