// The panels, in the order of their tabs. Rows with the same title are one view, and each is a mode of it.
//
// Adding a panel: make a folder here whose index.tsx exports a component as its default, and add a
// row. It loads when it is first opened. Read the store (../state/index.ts), build it from the parts
// in ../ui/index.ts, and take colours from ../styles/tokens.css. cost/index.tsx is an example.
// Start work on the engine through useShown or useAsync, so that no stale result is drawn.
// Links hold a row's id, so it never changes.
import type { ComponentType } from "preact";

export interface PanelRow {
  id: string;
  group: "Code" | "Improve" | "Program" | "Research";
  title: string;
  /** Its name among the modes of its view. */
  mode?: string;
  load: () => Promise<{ default: ComponentType }>;
  /** It stays open when the program does not load, as an editor must. Others can count on a session. */
  standalone?: boolean;
  /** It can draw a bundled program from the build's data, before there is a session. */
  drawsFirstScreen?: boolean;
  /** The sequence has no bearing on it, so it takes the room of the palette, the sequence and the score. */
  wide?: boolean;
  /** It looks for sequences, which a task may forbid. */
  searches?: boolean;
}

type Row = Omit<PanelRow, "group">;

/** What the selected step did, and what its state looks like. */
const code: Row[] = [
  {
    id: "changes",
    title: "Changes",
    mode: "Difference",
    load: () => import("./changes/index.tsx"),
    drawsFirstScreen: true,
  },
  { id: "ir", title: "Changes", mode: "Whole module", load: () => import("./ir/index.tsx") },
  { id: "lines", title: "Lines", mode: "Side by side", load: () => import("./lines/index.tsx") },
  { id: "remarks", title: "Lines", mode: "All remarks", load: () => import("./remarks/index.tsx") },
  { id: "flow", title: "Graphs", load: () => import("./flow/index.tsx") },
  { id: "pipelines", title: "Inside -Oz", load: () => import("./pipelines/index.tsx") },
];

/** How good the sequence is, and finding a better one. */
const improve: Row[] = [
  { id: "search", title: "Search", mode: "Best sequence", load: () => import("./search/index.tsx"), searches: true },
  { id: "explore", title: "Search", mode: "Explore", load: () => import("./explore/index.tsx"), searches: true },
  { id: "states", title: "Search", mode: "State graph", load: () => import("./states/index.tsx"), searches: true },
  { id: "cost", title: "Cost", mode: "By step", load: () => import("./cost/index.tsx") },
  { id: "size", title: "Cost", mode: "Bytes by symbol", load: () => import("./size/index.tsx") },
  { id: "compare", title: "Compare", mode: "This program", load: () => import("./compare/index.tsx") },
  { id: "suite", title: "Compare", mode: "All programs", load: () => import("./suite/index.tsx") },
  { id: "branches", title: "Branches", load: () => import("./branches/index.tsx") },
];

/** The program's files, and running it. */
const program: Row[] = [
  { id: "source", title: "Source", load: () => import("./source/index.tsx"), standalone: true },
  { id: "kept", title: "Your programs", load: () => import("./kept/index.tsx"), standalone: true },
  { id: "run", title: "Run", mode: "Whole run", load: () => import("./run/index.tsx"), standalone: true },
  { id: "walk", title: "Run", mode: "Step through", load: () => import("./walk/index.tsx") },
  { id: "export", title: "Download", load: () => import("./export/index.tsx") },
];

/** What agents see, how they learn, and the decisions inside two of LLVM's passes. */
const research: Row[] = [
  { id: "features", title: "Observations", mode: "Features", load: () => import("./features/index.tsx") },
  { id: "observations", title: "Observations", mode: "All", load: () => import("./observations/index.tsx") },
  { id: "programl", title: "Observations", mode: "ProGraML", load: () => import("./programl/index.tsx") },
  { id: "pairs", title: "Pass pairs", load: () => import("./pairs/index.tsx"), searches: true },
  { id: "learning", title: "Tabular Q", load: () => import("./learning/index.tsx"), searches: true },
  { id: "inlining", title: "MLGO", mode: "Inlining", load: () => import("./inlining/index.tsx"), wide: true },
  { id: "eviction", title: "MLGO", mode: "Eviction", load: () => import("./eviction/index.tsx"), wide: true },
  { id: "policies", title: "MLGO", mode: "Training", load: () => import("./policies/index.tsx"), wide: true },
  { id: "encoder", title: "MLGO", mode: "Encoder", load: () => import("./encoder/index.tsx"), wide: true },
  { id: "agent", title: "Agents", mode: "Write an agent", load: () => import("./agent/index.tsx"), searches: true },
  {
    id: "scoreboard",
    title: "Agents",
    mode: "Scoreboard",
    load: () => import("./scoreboard/index.tsx"),
    searches: true,
  },
];

export const panels: PanelRow[] = Object.entries({
  Code: code,
  Improve: improve,
  Program: program,
  Research: research,
}).flatMap(([group, rows]) => rows.map((row) => ({ ...row, group: group as PanelRow["group"] })));
