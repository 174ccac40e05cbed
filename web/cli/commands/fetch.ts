// `phasewalk fetch`: makes a data set's programs ahead of their first use, as for a machine that will be offline.
import type { Command } from "commander";
import { loadProgram } from "phasewalk";
import { programsOf, sampleOption } from "../arguments/program-sets.ts";
import { note, toJson } from "../io/output.ts";

const programsPerNote = 100;

export function addFetch(root: Command): void {
  root
    .command("fetch")
    .description("download and compile a data set's programs into the cache, and check their hashes")
    .argument("<dataset>", "such as debian-v1 or debian-v1/test")
    .addOption(sampleOption())
    .option("--json", "print one JSON object")
    .action(async (name: string, { sample, json }: { sample?: number; json?: boolean }) => {
      const programs = await programsOf(name, sample);
      for (const [index, benchmark] of programs.entries()) {
        if (index > 0 && index % programsPerNote === 0) note(`${index} of ${programs.length} programs are ready`);
        await loadProgram({ benchmark });
      }
      console.log(json ? toJson({ programs: programs.length }) : `All ${programs.length} programs are ready.`);
    });
}
