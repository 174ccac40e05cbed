// This script runs inside the interpreter, before a user's pass. It makes the globals `llvm` and `console` from the core's
// table of operations. Each method only sends its arguments to the core, which checks them.
import type { ApiOperation, PassApi } from "../protocol/messages.generated.ts";

/** interpreter.ts leaves this among the globals, and takes `run` out of it again. */
interface Bridge {
  api: string;
  ask(request: string): string;
  run?(exported: { default?: unknown }): void;
}

type Callable = (...given: unknown[]) => unknown;
type ApiClass = (new (...given: unknown[]) => object) & Record<string, unknown>;

const world = globalThis as unknown as Record<string, unknown>;
const bridge = world.bridge as Bridge;
const { ask } = bridge;
const { parse, stringify } = JSON;
const api: PassApi = parse(bridge.api);

/** Under this key an object holds its handle, as a request spells that. */
const handle = Symbol("handle");
const llvm: Record<string, unknown> = {};
const classes: ApiClass[] = [];
const constructors = new Map<unknown, Callable>();
const objects = new Map<string, object>();

function encode(value: unknown): string {
  if (typeof value === "object" && value !== null) {
    return (value as { [handle]?: string })[handle] ?? (Array.isArray(value) ? `[${value.map(encode)}]` : "{}");
  }
  if (typeof value === "string") return stringify(`s${value}`);
  if (typeof value === "bigint") return `"n${value}"`;
  return typeof value === "function" || typeof value === "symbol" ? "{}" : stringify(value ?? null);
}

function objectOf(text: string): object {
  const object = Object.create((classes[Number(text.slice(1)) % api.classesInHandle] as ApiClass).prototype);
  Object.defineProperty(object, handle, { value: `"${text}"` });
  objects.set(text, object);
  return object;
}

function decode(value: unknown): unknown {
  if (typeof value !== "string") return Array.isArray(value) ? value.map(decode) : value;
  if (value[0] === "h") return objects.get(value) ?? objectOf(value);
  if (value[0] === "e") throw new Error(value.slice(1));
  return value[0] === "n" ? BigInt(value.slice(1)) : value.slice(1);
}

function functionFor({ form }: ApiOperation, index: number): Callable {
  return function (this: unknown, ...given) {
    let request = form === "method" ? `[${index},${encode(this)}` : `[${index}`;
    for (let at = 0; at < given.length; at++) request += `,${encode(given[at])}`;
    return decode(parse(ask(`${request}]`)));
  };
}

for (const { name, base, constants } of api.classes) {
  const Base = (llvm[base] ?? Object) as ObjectConstructor;
  const made = class extends Base {
    constructor(...given: unknown[]) {
      super();
      const make = constructors.get(new.target);
      if (!make)
        throw new TypeError(`llvm.${new.target.name} is not made with new. An llvm.IRBuilder makes instructions.`);
      // biome-ignore lint/correctness/noConstructorReturn: The core makes the object, so that one thing has one object.
      return make(...given) as this;
    }
  };
  Object.defineProperty(made, "name", { value: name });
  Object.defineProperty(made.prototype, Symbol.toStringTag, { value: name });
  llvm[name] = Object.assign(made, Object.fromEntries(constants));
  classes.push(made as unknown as ApiClass);
}

const own: Record<string, Callable> = {};
for (const [index, operation] of api.operations.entries()) {
  const { form, name } = operation;
  const [owner, call] = [llvm[operation.owner] as ApiClass, functionFor(operation, index)];
  if (form === "constructor") constructors.set(owner, call);
  else if (form === "static") owner[name] = call;
  else if (form === "free") (name.startsWith("_") ? own : llvm)[name] = call;
  else if (name !== "begin") Object.defineProperty(owner.prototype, name, { value: call });
  else {
    owner.prototype[Symbol.iterator] = function (this: unknown) {
      return (call.call(this) as unknown[]).values();
    };
  }
}

const deepestShown = 3;
const longestLine = 100_000;

function show(value: unknown, depth = 0): string {
  if (typeof value === "string") return depth === 0 ? value : stringify(value);
  if (typeof value === "function") return "(a function, not called)";
  if (typeof value !== "object" || value === null || handle in value || value instanceof Error) return String(value);
  if (depth === deepestShown) return "…";
  const inner = (each: unknown): string => show(each, depth + 1);
  if (Array.isArray(value) || value instanceof Set) return `[${[...value].map(inner).join(", ")}]`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(([key, each]) => `${show(key)}: ${inner(each)}`).join(", ")}}`;
}

const log = (...values: unknown[]): void =>
  void own._print?.(`${values.map((value) => show(value)).join(" ")}`.slice(0, longestLine).concat("\n"));

world.llvm = llvm;
world.console = { log, info: log, debug: log, warn: log, error: log };
// These two are all that could differ between two runs.
delete world.Date;
let seed = 1;
Math.random = () => {
  seed = (seed * 48_271) % 0x7fff_ffff;
  return seed / 0x7fff_ffff;
};
delete world.bridge;

bridge.run = (exported) => {
  // A module that awaits at its top level gives a promise of its exports.
  const pass = exported instanceof Promise ? async () => {} : exported.default;
  if (typeof pass !== "function") throw new TypeError("The file must say: export default function (M) { … }");
  if (pass(decode("h0")) instanceof Promise) throw new TypeError("A pass cannot be async.");
};
