// The core's tables. The build copies them into the bundle, so that menus and help need not wait for LLVM to load.
import { PhasewalkError } from "../base/errors.ts";
import type { Catalog } from "./catalog-types.ts";

/** Put in by web/build/engine.ts. */
declare const BUILT_CATALOG: Catalog;

/** The tables of actions, observations, rewards, searches and bundled programs. It needs no worker. */
export const catalog: Catalog = BUILT_CATALOG;

/** The row of one of those tables that has this name, in any letter case. */
export function findByName<Row extends { name: string }>(rows: Row[], name: string): Row | undefined {
  const wanted = name.trim().toLowerCase();
  return rows.find((row) => row.name.toLowerCase() === wanted);
}

/** The same, or an error that lists the names. `kind` is what it calls a row, such as "reward". */
export function requireByName<Row extends { name: string }>(rows: Row[], kind: string, name: string): Row {
  const row = findByName(rows, String(name));
  if (row) return row;
  throw new PhasewalkError(`Unknown ${kind} '${name}'. Choose from: ${rows.map((row) => row.name).join(", ")}.`);
}
