// The flags of a recipe, as the users of each compiler write them.
import { quoteWord } from "../source/shell-words.ts";

export interface FlagLines {
  /** Arguments for clang, `-Oz` included. */
  clang: string;
  /** Arguments for rustc, or the value of RUSTFLAGS. */
  rustc: string;
}

/** `flags` are those of a search's answer: `-mllvm` and an option of LLVM's, in pairs. */
export function spellFlags(flags: string[]): FlagLines {
  const options = flags.filter((flag) => flag !== "-mllvm");
  return {
    clang: ["-Oz", ...flags].map(quoteWord).join(" "),
    rustc: ["-C", "opt-level=z", ...options.flatMap((option) => ["-C", `llvm-args=${option}`])]
      .map(quoteWord)
      .join(" "),
  };
}
