// An agent's console, as lines of text.
import { type Line, longestLine, mostLines } from "./protocol.ts";

const mostMembers = 200;
const deepest = 4;

function show(value: unknown, depth: number): string {
  if (typeof value === "string") return depth === 0 ? value : JSON.stringify(value);
  if (typeof value === "function") return `[function ${value.name}]`;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Error || value instanceof RegExp || value instanceof Date) return String(value);
  if (value instanceof Promise) return "[a promise: is an `await` missing?]";
  if (depth === deepest) return "…";
  const isList = Symbol.iterator in value;
  const members: string[] = [];
  let length = 0;
  for (const member of isList ? (value as Iterable<unknown>) : Object.entries(value)) {
    const [key, part] = isList ? [] : (member as [string, unknown]);
    const isFull = members.length === mostMembers || length > longestLine;
    const text = isFull ? "…" : isList ? show(member, depth + 1) : `${key}: ${show(part, depth + 1)}`;
    members.push(text);
    length += text.length;
    if (isFull) break;
  }
  return isList ? `[${members.join(", ")}]` : `{ ${members.join(", ")} }`;
}

export function asLine(...values: unknown[]): string {
  const text = values.map((value) => show(value, 0)).join(" ");
  return text.length > longestLine ? `${text.slice(0, longestLine)}…` : text;
}

/** A loop that prints without end must not keep the page too busy to hear Stop. */
export function redirectConsole(send: (line: Line) => void): void {
  let second = { began: performance.now(), lines: 0 };
  const writer =
    (level: Line["level"]) =>
    (...values: unknown[]): void => {
      if (performance.now() > second.began + 1000) second = { began: performance.now(), lines: 0 };
      second.lines++;
      if (second.lines < mostLines) send({ level, text: asLine(...values) });
      if (second.lines === mostLines) {
        send({ level: "warn", text: `Lines are left out here: the limit is ${mostLines} a second.` });
      }
    };
  const [log, warn, error] = [writer("log"), writer("warn"), writer("error")];
  Object.assign(console, { log, info: log, debug: log, dir: log, table: log, warn, error });
}
