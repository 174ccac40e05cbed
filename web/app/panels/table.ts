// The views, in the order of their tabs.
//
// Adding a panel: make a folder here whose index.tsx exports a component as its default, and add a
// row. It loads when it is first opened. Read the store (../state/index.ts), build it from the parts
// in ../ui/index.ts, and take colours from ../styles/tokens.css. cost/index.tsx is an example.
// Start work on the engine through useShown or useAsync, so that no stale result is drawn.
// Links hold a row's id, so it never changes.
import type { ComponentType } from "preact";

export const groups = ["Code", "Measure", "Search", "Compare", "MLGO", "Program", "Agent"] as const;

export interface PanelRow {
  id: string;
  group: (typeof groups)[number];
  title: string;
  load: () => Promise<{ default: ComponentType }>;
  /** It stays open when the program does not load, as an editor must. Others can count on a session. */
  standalone?: boolean;
  /** The sequence has no bearing on it, so it takes the room of the palette, the sequence and the score. */
  wide?: boolean;
}

export const panels: PanelRow[] = [
  // Code: what the selected step did.
  { id: "changes", group: "Code", title: "Changes", load: () => import("./changes/index.tsx") },
  { id: "ir", group: "Code", title: "Whole module", load: () => import("./ir/index.tsx") },
  { id: "flow", group: "Code", title: "Control flow", load: () => import("./flow/index.tsx") },
  { id: "remarks", group: "Code", title: "Remarks", load: () => import("./remarks/index.tsx") },

  // Measure: numbers about the selected state.
  { id: "cost", group: "Measure", title: "Cost", load: () => import("./cost/index.tsx") },
  { id: "size", group: "Measure", title: "Bytes", load: () => import("./size/index.tsx") },
  { id: "features", group: "Measure", title: "Features", load: () => import("./features/index.tsx") },
  { id: "observations", group: "Measure", title: "Observations", load: () => import("./observations/index.tsx") },
  { id: "programl", group: "Measure", title: "ProGraML", load: () => import("./programl/index.tsx") },

  // Search: looking for better sequences.
  { id: "search", group: "Search", title: "Best sequence", load: () => import("./search/index.tsx") },
  { id: "explore", group: "Search", title: "Explore", load: () => import("./explore/index.tsx") },
  { id: "states", group: "Search", title: "State graph", load: () => import("./states/index.tsx") },
  { id: "learning", group: "Search", title: "Tabular Q", load: () => import("./learning/index.tsx") },
  { id: "pairs", group: "Search", title: "Pass pairs", load: () => import("./pairs/index.tsx") },

  // Compare: this sequence beside others.
  { id: "pipelines", group: "Compare", title: "Inside -Oz", load: () => import("./pipelines/index.tsx") },
  { id: "compare", group: "Compare", title: "Two sequences", load: () => import("./compare/index.tsx") },
  { id: "suite", group: "Compare", title: "All programs", load: () => import("./suite/index.tsx") },
  { id: "branches", group: "Compare", title: "Branches", load: () => import("./branches/index.tsx") },

  // MLGO: decisions inside two passes.
  { id: "inlining", group: "MLGO", title: "Inlining", load: () => import("./inlining/index.tsx"), wide: true },
  { id: "eviction", group: "MLGO", title: "Eviction", load: () => import("./eviction/index.tsx"), wide: true },
  { id: "policies", group: "MLGO", title: "Training", load: () => import("./policies/index.tsx"), wide: true },
  { id: "encoder", group: "MLGO", title: "Encoder", load: () => import("./encoder/index.tsx"), wide: true },

  // Program: its source, and running it.
  { id: "source", group: "Program", title: "Source", load: () => import("./source/index.tsx"), standalone: true },
  { id: "kept", group: "Program", title: "Your programs", load: () => import("./kept/index.tsx"), standalone: true },
  { id: "run", group: "Program", title: "Run", load: () => import("./run/index.tsx"), standalone: true },
  { id: "export", group: "Program", title: "Download", load: () => import("./export/index.tsx") },

  // Agent: the user's own code on the API.
  { id: "agent", group: "Agent", title: "Write an agent", load: () => import("./agent/index.tsx") },
  { id: "scoreboard", group: "Agent", title: "Scoreboard", load: () => import("./scoreboard/index.tsx") },
];
