// `phasewalk list`: prints one of the tables.
import { Argument, type Command } from "commander";
import { catalog } from "phasewalk";
import { formatTable, toJson } from "../io/output.ts";

const tables = {
  programs: catalog.benchmarks,
  actions: catalog.actions,
  observations: catalog.observations,
  rewards: catalog.rewards,
  algorithms: catalog.algorithms,
};

export function addList(root: Command): void {
  root
    .command("list")
    .description("list the bundled programs, actions, observations, rewards or algorithms")
    .addArgument(new Argument("<table>").choices(Object.keys(tables)))
    .option("--json", "print one JSON object")
    .action((table: keyof typeof tables, { json }: { json?: boolean }) => {
      const rows = tables[table];
      console.log(json ? toJson({ [table]: rows }) : formatTable(rows.map((row) => [row.name, row.description])));
    });
}
