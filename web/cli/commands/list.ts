// `phasewalk list`: prints one of the tables, or the programs of a data set.
import { Argument, type Command } from "commander";
import { catalog, type DatasetProgram, datasetNames, openDataset, PhasewalkError } from "phasewalk";
import { programsOf, sampleOption } from "../arguments/program-sets.ts";
import { formatTable, toJson } from "../io/output.ts";

const tables = {
  programs: catalog.benchmarks,
  actions: catalog.actions,
  observations: catalog.observations,
  rewards: catalog.rewards,
  algorithms: catalog.algorithms,
};

interface ListFlags {
  dataset?: string;
  sample?: number;
  json?: boolean;
}

async function describePrograms(name: string, sample?: number): Promise<DatasetProgram[]> {
  const known = new Map((await openDataset(name)).programs?.map((program) => [program.uri, program]));
  return (await programsOf(name, sample)).map((uri) => known.get(uri) ?? { uri });
}

async function list(table: keyof typeof tables, { dataset, sample, json }: ListFlags): Promise<void> {
  if (dataset === undefined ? sample !== undefined : table !== "programs") {
    throw new PhasewalkError("A data set is listed with: phasewalk list programs --dataset=NAME");
  }
  if (dataset !== undefined) {
    const programs = await describePrograms(dataset, sample);
    return console.log(json ? toJson({ programs }) : programs.map(({ uri }) => uri).join("\n"));
  }
  const uris = table === "programs" ? [...(await openDataset("phasewalk-v1"))] : [];
  const rows = tables[table].map((row, index) => ({ ...row, uri: uris[index] }));
  console.log(json ? toJson({ [table]: rows }) : formatTable(rows.map((row) => [row.name, row.description])));
}

export function addList(root: Command): void {
  root
    .command("list")
    .description("list the programs, actions, observations, rewards or algorithms")
    .addArgument(new Argument("<table>").choices(Object.keys(tables)))
    .option("--dataset <name>", `list the programs of a folder, or of one of: ${datasetNames.join(", ")}`)
    .addOption(sampleOption())
    .option("--json", "print one JSON object")
    .action(list);
}
