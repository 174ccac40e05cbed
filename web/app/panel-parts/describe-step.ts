// What a step does, in a sentence.
import { catalog } from "phasewalk";

export function describeStep(step: string): string | undefined {
  const [, keyword, subject = "", rest = ""] = /^([a-z-]+)<([^;=>]+)(.*)$/.exec(step) ?? [];
  const caller = /;in=([^;>]+)/.exec(rest)?.[1];
  const calls = `${rest.includes(";call=") ? "one call" : "the calls"} of ${subject}${caller ? ` in ${caller}` : ""}`;
  const known = catalog.llvmOptions.find(({ name }) => name === subject)?.description ?? "";
  const sentences: Record<string, string> = {
    clang: `Does what clang -${subject} does.`,
    option: `Sets an option of LLVM for later steps and for code generation. ${known}`,
    pass: `Runs your own pass, in ${subject}.pass.js.`,
    only: `Runs passes on the function ${subject} alone.`,
    "force-inline": `Makes a later inliner inline ${calls}.`,
    "forbid-inline": `Makes a later inliner keep ${calls}.`,
  };
  return catalog.actions.find(({ name }) => name === step)?.description ?? (keyword && sentences[keyword]);
}
