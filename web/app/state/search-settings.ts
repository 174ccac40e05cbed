// The options of each algorithm, as typed. Links hold them as `explore.topn=8`. The engine checks them.
import { type AlgorithmInfo, catalog, type OptionInfo, requireByName } from "phasewalk";
import { changeSetting, settings } from "./base/settings.ts";

/** Where the page starts from other values than the engine: something that ends in seconds. */
const presets: Record<string, Record<string, string>> = {
  explore: {
    actions: "simplifycfg, instcombine, mem2reg, newgvn",
    episodeLength: "6",
    showTopn: "5",
    maxStates: "20000",
  },
  auto: { seconds: String(algorithmNamed("auto").defaultSeconds), form: "any" },
  suggest: { form: "any" },
  random: { seconds: "10" },
};

/** The page sets these itself. */
const hidden = ["reward", "graph", "table"];
const workers: OptionInfo = {
  name: "workers",
  description: "How many workers run passes. Unless told, one for each core.",
  kind: "integer",
  default: null,
  min: 1,
  max: Number.POSITIVE_INFINITY,
};

const keyOf = (algorithm: string, option: string): string => `${algorithm}.${option}`.toLowerCase();

const pointsOnLearningCurve = 200;

function presetOf(algorithm: string, option: string): string {
  // A number of evaluations fixes the answer, so no preset time may cut it short.
  if (option === "seconds" && optionText(algorithm, "evaluations").trim() !== "") return "";
  if (option === "logEvery") {
    const usual = optionsOf(algorithm).find(({ name }) => name === "episodes")?.default;
    const episodes = Number(optionText(algorithm, "episodes") || usual);
    return episodes > 0 ? String(Math.ceil(episodes / pointsOnLearningCurve)) : "";
  }
  return presets[algorithm]?.[option] ?? "";
}

export function algorithmNamed(name: string): AlgorithmInfo {
  return requireByName(catalog.algorithms, "algorithm", name);
}

export function optionsOf(algorithm: string): OptionInfo[] {
  return [...algorithmNamed(algorithm).options.filter(({ name }) => !hidden.includes(name)), workers];
}

/** Empty if the engine's default holds. */
export function optionText(algorithm: string, option: string): string {
  return settings.value[keyOf(algorithm, option)]?.replace(/^ $/, "") ?? presetOf(algorithm, option);
}

export function setOptionText(algorithm: string, option: string, text: string): void {
  // Links leave out empty values, so a space stands for a preset that was cleared.
  changeSetting(keyOf(algorithm, option), text === presetOf(algorithm, option) ? undefined : text || " ");
}

/** For the engine. What is not a number goes as typed, so that the engine's message quotes it. */
export function chosenOptions(algorithm: string): Record<string, string | number | boolean> {
  const entries = optionsOf(algorithm).flatMap(({ name, kind }): [string, string | number | boolean][] => {
    const text = optionText(algorithm, name).trim();
    if (text === "") return [];
    if (kind === "flag") return [[name, text === "1"]];
    return [[name, kind === "text" || !Number.isFinite(Number(text)) ? text : Number(text)]];
  });
  return Object.fromEntries(entries);
}
