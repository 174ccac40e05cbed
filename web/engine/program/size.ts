// Where the bytes went: the symbols of a state's object file, beside those of `clang -Oz`.
import type { ObjectContents } from "../protocol/messages.generated.ts";
import { frontSlot } from "../workers/pool.ts";
import { emitState, openState, type StateChoice } from "./emit.ts";

export interface SizePair {
  bytes: number;
  /** The same at -Oz. */
  baseline: number;
}

export interface SymbolSizes extends SizePair {
  /** As in the object file. A symbol that one side lacks has 0 bytes there. */
  name: string;
  /** As in the source, for C++ and Rust. */
  label: string;
  isFunction: boolean;
}

export interface SizeReport extends SizePair {
  /** The largest first. */
  symbols: SymbolSizes[];
  /** What belongs to no symbol: unwind tables, padding, and constants without a name. */
  rest: SizePair;
}

/** The CodeSizeBytes of any object file, and the symbols in it. */
export function weighObject(object: Uint8Array): Promise<ObjectContents> {
  return frontSlot.call("weighObject", { object: new Uint8Array(object) });
}

export async function size(choice: StateChoice = {}): Promise<SizeReport> {
  const state = await openState(choice);
  const own = await weighObject(await emitState(state, "o"));
  const atOz = await weighObject(await emitState({ ...state, steps: ["clang<Oz>"] }, "o"));

  const byName = new Map<string, SymbolSizes>();
  const rest = { bytes: own.bytes, baseline: atOz.bytes };
  for (const [side, { symbols }] of [
    ["bytes", own],
    ["baseline", atOz],
  ] as const) {
    for (const { name, label, isFunction, bytes } of symbols) {
      const row = byName.get(name) ?? { name, label, isFunction, bytes: 0, baseline: 0 };
      byName.set(name, { ...row, [side]: row[side] + bytes });
      rest[side] -= bytes;
    }
  }
  const symbols = [...byName.values()].sort((a, b) => b.bytes - a.bytes || b.baseline - a.baseline);
  return { bytes: own.bytes, baseline: atOz.bytes, symbols, rest };
}
