// The text of docs/reference.md.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { checkout } from "../../wasm/toolchain/shell.ts";
import type { Catalog, OptionInfo, SpaceDescription } from "../engine/protocol/catalog-types.ts";
import type { PassApi } from "../engine/protocol/inspect-types.ts";
import { parametersOf, publicOperations } from "./pass-types.ts";

export const referencePath = join(checkout, "docs/reference.md");

type Cell = string | number;

function code(text: Cell | boolean | null): string {
  return text === null || text === "" ? "" : `\`${text}\``;
}

function table(header: string[], rows: Cell[][]): string {
  // Markdown would take <this> for a tag, except in code.
  const plain = (cell: Cell): string =>
    String(cell)
      .replace(/`[^`]*`|</g, (part) => (part === "<" ? "&lt;" : part))
      .replaceAll("|", "\\|");
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(plain).join(" | ")} |`).join("\n");
}

function bounds(min: unknown, max: unknown): string {
  const isStated = (bound: unknown): boolean => typeof bound === "number" && Math.abs(bound) < 2 ** 52;
  if (isStated(min) && isStated(max)) return min === max ? `${min}` : `${min} to ${max}`;
  if (isStated(min)) return `≥ ${min}`;
  return isStated(max) ? `≤ ${max}` : "";
}

function spaceText(space: SpaceDescription): string {
  switch (space.kind) {
    case "Scalar":
      return `${space.dtype} ${space.dtype === "bool" ? "" : bounds(space.min, space.max)}`.trim();
    case "Box":
      return `${space.dtype}[${space.shape.join(", ")}] ${bounds(space.low, space.high)}`.trim();
    case "Sequence": {
      const isList = space.opaqueDataFormat === "list://" || !["str", "bytes"].includes(space.dtype);
      const { min, max } = space.sizeRange;
      return `${space.dtype}${isList ? " list" : ""}${max === undefined ? "" : `, length ${bounds(min, max)}`}`;
    }
    case "Dict":
      return `Dict of ${space.members.length}`;
    default:
      return `${space.kind}(${space.n})`;
  }
}

function traits(row: { deterministic: boolean; platformDependent: boolean }): string {
  return [!row.deterministic && "N", row.platformDependent && "P"].filter(Boolean).join(", ");
}

function optionRow({ name, kind, default: fallback, min, max, description }: OptionInfo): Cell[] {
  const range = kind === "integer" || kind === "real" ? bounds(min, max) : "";
  return [code(name), `${kind} ${range}`.trim(), code(fallback), description];
}

function passApiParts(api: PassApi): string[] {
  function tableOf(owner: string): string[] {
    const rows = publicOperations(api)
      .filter((operation) => operation.owner === owner)
      .map((operation) => {
        const { form, name, result, description } = operation;
        const callee = { constructor: `new ${owner}`, static: `${owner}.${name}`, free: name, method: name }[form];
        const call = name === "begin" ? "for … of" : `${callee}(${parametersOf(operation)})`;
        return [code(call), code(result), description];
      });
    return rows.length > 0 ? [table(["Call", "Result", "Description"], rows)] : [];
  }
  return [
    "### Functions",
    ...tableOf(""),
    ...api.classes.flatMap(({ name, base, description, constants }) => [
      `### ${name}`,
      [
        description,
        base && `It extends ${code(base)}.`,
        constants.length > 0 && `Its constants are ${constants.map(([key]) => code(key)).join(", ")}.`,
      ]
        .filter(Boolean)
        .join(" "),
      ...tableOf(name),
    ]),
  ];
}

export async function renderReference(): Promise<string> {
  const { catalog, describePassApi }: { catalog: Catalog; describePassApi(): Promise<PassApi> } = await import(
    pathToFileURL(join(checkout, "dist/site/engine/index.js")).href
  );
  const parts = [
    "# Reference",
    "`npm run reference` makes this page from the tables in `core`. Scripts read the same tables from `catalog`, " +
      "and `phasewalk list TABLE` prints them.",
    "[Presets](#presets) · [Programs](#programs) · [Actions](#actions) · [LLVM's options](#llvms-options) · [Observations](#observations) · " +
      "[Autophase features](#autophase-features) · [Rewards](#rewards) · [Searches](#searches) · [The API of passes](#the-api-of-passes)",
    "## Presets",
    table(
      ["Name", "Observation", "Reward"],
      catalog.presets.map((row) => [row.name, row.observationSpace, row.rewardSpace].map(code)),
    ),
    "## Programs",
    "Instructions are counted before any pass, for wasm32.",
    table(
      ["Name", "File", "Instructions", "Description"],
      catalog.benchmarks.map((row) => [code(row.name), row.file, row.instructions, row.description]),
    ),
    "## Actions",
    "Those marked *extra* are not among CompilerGym's 124. Those marked *changes meaning* may alter what a program does. The one marked *learned* is not in `opt`, and no search takes it unless it is named.",
    table(
      ["Index", "Name", "LLVM's pipeline", "Group", "Description"],
      catalog.actions.map((row, index) => [
        index,
        code(row.name) +
          (row.learned ? " *learned*" : row.extra ? " *extra*" : "") +
          (row.changesMeaning ? " *changes meaning*" : ""),
        code(row.pipeline),
        row.group,
        row.description,
      ]),
    ),
    "## LLVM's options",
    "Searches for bytes try these [as steps](bytes.md#recipes). A description says what the values in the table do.",
    table(
      ["Name", "Values", "Read by", "Back ends", "Description"],
      catalog.llvmOptions.map((row) => [
        code(row.name),
        row.values.join(", "),
        row.stage,
        row.backEnds.join(", ") || "All",
        row.description,
      ]),
    ),
    "## Observations",
    "N marks what is not deterministic, and P what depends on the platform.",
    table(
      ["Name", "Space", "Traits", "Description"],
      catalog.observations.map((row) => [code(row.name), spaceText(row.space), traits(row), row.description]),
    ),
    "## Autophase features",
    table(
      ["Index", "Name", "Counts"],
      catalog.autophaseFeatures.map((row, index) => [index, code(row.name), row.description]),
    ),
    "## Rewards",
    `The default is ${code(catalog.defaultReward)}. Ranges are declared, not enforced.`,
    table(
      ["Name", "Range", "Success at", "Traits", "Description"],
      catalog.rewards.map((row) => [
        code(row.name),
        bounds(row.min, row.max),
        row.successThreshold ?? "",
        traits(row),
        row.description + (row.needsMinsize ? " Turns `minsize` on." : ""),
      ]),
    ),
    "## Searches",
    "On the command line, an option such as `episodeLength` is `--episode-length`.",
    ...catalog.algorithms.flatMap(({ name, description, options }) => [
      `### ${name}`,
      description,
      table(["Option", "Type", "Default", "Description"], options.map(optionRow)),
    ]),
    "## The API of passes",
    "[A pass of your own](passes.md) finds all of these under `llvm`.",
    ...passApiParts(await describePassApi()),
  ];
  return `${parts.join("\n\n")}\n`;
}
