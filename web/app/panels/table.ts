// The views, in the order of their tabs.
//
// Adding a panel: make a folder here whose index.tsx exports a component as its default, and add a
// row. It loads when it is first opened. Read the store (../state/index.ts), build it from the parts
// in ../ui/index.ts, and take colours from ../styles/tokens.css. ir/index.tsx is a short example.
// Start work on the engine through useShown or useAsync, so that no stale result is drawn.
// Links hold a row's id, so it never changes.
import type { ComponentType } from "preact";

export const groups = ["Code", "Measure", "Search", "Compare", "Program"] as const;

export interface PanelRow {
  id: string;
  group: (typeof groups)[number];
  title: string;
  load: () => Promise<{ default: ComponentType }>;
  /** It stays open when the program does not load, as an editor must. Others can count on a session. */
  standalone?: boolean;
}

export const panels: PanelRow[] = [
  // Code: what the selected step did.
  { id: "ir", group: "Code", title: "IR", load: () => import("./ir/index.tsx") },

  // Measure: numbers about the selected state.

  // Search: looking for better sequences.

  // Compare: this sequence beside others.

  // Program: its source, and running it.
];
