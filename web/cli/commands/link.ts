// `phasewalk link`: makes the fragment that opens a program and a sequence in the page.
import type { Command } from "commander";
import { make, writeLink } from "phasewalk";
import { chooseProgram, type ProgramFlags, programCommand, reportProgram } from "../arguments/program.ts";
import { addStepOptions, readSteps, type StepFlags, takeSteps } from "../arguments/steps.ts";
import { toJson } from "../io/output.ts";

async function link(paths: string[], flags: ProgramFlags & StepFlags): Promise<void> {
  const env = await make("llvm-v0", {
    ...chooseProgram(paths, flags),
    rewardSpace: flags.reward,
    deadline: flags.deadline,
  });
  const steps = await readSteps(env, flags.actions);
  reportProgram(env.program, paths, flags);
  await takeSteps(env, steps);
  const fragment = writeLink({
    ...env.program.choice,
    passes: env.actions.join(),
    reward: env.rewardSpace ?? undefined,
    fingerprint: String(await env.observe("Fingerprint")),
  });
  console.log(flags.json ? toJson({ fragment }) : fragment);
}

export function addLink(root: Command): void {
  addStepOptions(programCommand(root, "link", "print the link to a sequence, to put after the page's address")).action(
    link,
  );
}
