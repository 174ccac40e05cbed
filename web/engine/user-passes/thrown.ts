// What a user's pass threw, as a message in the form of a compiler's: `dce.pass.js:12:5: error: …`.
import type { PassApi } from "../protocol/messages.generated.ts";

export interface Thrown {
  name: string;
  message: string;
  /** As QuickJS writes it, with the innermost call first. */
  stack: string;
  /** Why the core ended the pass, if it did. */
  refusal?: string | undefined;
}

const longestMessage = 1000;

/** QuickJS says only "not a function", so the name is read from the source at the call's place. */
function explainBadCall(line: string, column: number, { operations }: PassApi): string | undefined {
  const calls = [...line.matchAll(/([\w$]+)\s*\(/g)];
  const [, name] = calls.find(({ 0: text, index }) => index + text.length >= column) ?? [];
  if (!name) return undefined;
  const owners = operations.filter((each) => each.name === name && each.form === "method").map(({ owner }) => owner);
  if (owners.length === 0) {
    const meant = operations.find((each) => each.name !== name && each.name.toLowerCase() === name.toLowerCase());
    return `${name} is not a function. ${meant ? `Did you mean ${meant.name}?` : "In the page, typing the dot lists what there is."}`;
  }
  return `${name} is a method of ${owners.join(" and ")}, and this object is something else. Test it with instanceof first.`;
}

function explain({ name, message, refusal }: Thrown, line: string, column: number, api: PassApi): string {
  if (refusal) return refusal;
  // With no memory left for an error, QuickJS throws null.
  if (message === "out of memory" || (!name && !message))
    return "the pass ran out of memory, or threw what is no Error.";
  if (message === "not a function") return explainBadCall(line, column, api) ?? message;
  if (message === "cannot convert bigint to number")
    return "a bigint and a number do not mix. Write 1n in place of 1, or convert with BigInt(…) or Number(…).";
  const [, unknown] = /^'?([\w$]+)'? is not defined$/.exec(message) ?? [];
  const isOfLlvm = [...api.classes, ...api.operations.filter(({ form }) => form === "free")].some(
    (each) => each.name === unknown,
  );
  if (isOfLlvm) return `${unknown} is not defined. Write llvm.${unknown}.`;
  return name && name !== "Error" ? `${name}: ${message}` : message;
}

export function describeThrown(
  thrown: Thrown,
  { file, source }: { file: string; source: string },
  api: PassApi,
): string {
  const frame = thrown.stack.split("\n").find((each) => each.includes(`${file}:`)) ?? "";
  const [, line, column = "1"] = /:(\d+)(?::(\d+))?\)?$/.exec(frame) ?? [];
  const text = explain(thrown, source.split("\n")[Number(line) - 1] ?? "", Number(column), api).slice(
    0,
    longestMessage,
  );
  return line ? `${file}:${line}:${column}: error: ${text}` : text;
}
