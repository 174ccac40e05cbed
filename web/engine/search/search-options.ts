// The options that searches take. The types of the core's options come from the algorithms' rows.
import type { OptionsByCommand } from "../protocol/messages.generated.ts";
import type { ExploreProgress, QTable, SearchProgress } from "../protocol/search-types.ts";
import type { ProgramChoice } from "../source/program-choice.ts";
import type { OwnReward } from "./own-reward.ts";

type Shared = "actions" | "reward" | "validate" | "exclude";

export interface CommonSearchOptions<Progress>
  extends ProgramChoice,
    Pick<OptionsByCommand["search"], Exclude<Shared, "reward">> {
  /** What to maximise: a reward's name, or a reward of your own. */
  reward?: string | OwnReward | undefined;
  /** False leaves out linking and running a wasm32 `main`, so that no linker is loaded. The checker still runs. */
  run?: boolean | undefined;
  /** As many as the machine has cores, unless told. */
  workers?: number | undefined;
  /** The seconds that one pass may take before it counts as failed. */
  deadline?: number | undefined;
  /** Called about ten times a second. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Called with each line of the text that the command line prints. */
  onLog?: ((line: string) => void) | undefined;
  /** Aborting it ends the search at once, which then resolves with the best that passes the check. */
  signal?: AbortSignal | undefined;
}

export interface SearchOptions
  extends CommonSearchOptions<SearchProgress>,
    Omit<OptionsByCommand["search"], "table" | "featuresIndices" | "form" | "reward"> {
  /** What the answer may be: text for `opt`, arguments for plain clang, or any recipe. */
  form?: "passes" | "flags" | "any" | undefined;
  algorithm?: "auto" | "greedy" | "random" | "tabular-q" | "suggest" | (string & {}) | undefined;
  /** For tabular-q, the Autophase features that tell states apart, by index or by name. */
  featuresIndices?: string | (number | string)[] | undefined;
  /** For tabular-q, a table to go on from: one that was learnt before, or its JSON. */
  table?: QTable | string | undefined;
}

export interface MinimiseOptions
  extends Omit<CommonSearchOptions<SearchProgress>, "actions">,
    Omit<OptionsByCommand["minimise"], Shared> {
  sequence: string | string[];
  method?: "iterative" | "bisection" | "reverse-bisection" | "random" | undefined;
}

export type ExploreOptions = CommonSearchOptions<ExploreProgress> & Omit<OptionsByCommand["explore"], "reward">;
