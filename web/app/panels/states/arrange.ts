// Where states go: a row for each depth, best on the left. Those that do not fit share one place.
import type { EdgeKind } from "phasewalk";
import { type Depth, type GraphState, pathTo, type StateGraph } from "../../state/index.ts";

export interface Spot {
  key: string;
  depth: number;
  x: number;
  y: number;
  /** Absent from the spot that stands for `others`. */
  state?: GraphState;
  others?: number;
  isOnBestPath?: boolean;
}

export type LinkKind = Exclude<EdgeKind, "dropped" | "self_pruned">;

export interface Link {
  from: Spot;
  to: Spot;
  kind: LinkKind;
  actions: string[];
}

export interface Arrangement {
  rows: Spot[][];
  links: Link[];
  height: number;
}

export const spotSize = { width: 44, height: 22 };
const rowPitch = 76;
const gutter = 64;
const smallestPitch = 50;
const widestPitch = 110;
const mostSpots = 600;

/** The best, and whichever lies on the best path. */
function statesToDraw({ count, best }: Depth, onPath: GraphState | undefined, room: number): GraphState[] {
  const drawn = best.slice(0, count > room ? room - 1 : room);
  return !onPath || drawn.includes(onPath) ? drawn : drawn.with(-1, onPath);
}

export function arrange(graph: StateGraph, width: number): Arrangement {
  const room = Math.max(2, Math.floor(Math.min((width - gutter) / smallestPitch, mostSpots / graph.depths.length)));
  const bestPath = pathTo(graph.best);
  const spots = new Map<GraphState, Spot>();
  const rows = graph.depths.map((row, depth) => {
    const drawn = statesToDraw(row, bestPath[depth], room);
    const others = row.count - drawn.length;
    const size = drawn.length + Math.sign(others);
    const pitch = Math.min(widestPitch, (width - gutter) / size);
    const at = (index: number) => ({
      depth,
      x: Math.round((width + gutter) / 2 + (index - (size - 1) / 2) * pitch),
      y: depth * rowPitch + spotSize.height,
    });
    const placed = drawn.map((state, index): Spot => {
      const spot = { key: String(state.id), ...at(index), state, isOnBestPath: state === bestPath[depth] };
      spots.set(state, spot);
      return spot;
    });
    return others > 0 ? [...placed, { key: `others ${depth}`, ...at(drawn.length), others }] : placed;
  });

  const links = new Map<string, Link>();
  function link(source: GraphState, target: GraphState, kind: LinkKind, action: string): void {
    const [from, to] = [source, target].map((state) => spots.get(state) ?? rows[state.depth]?.at(-1)) as [Spot, Spot];
    const key = `${from.key}>${to.key}`;
    const known = links.get(key) ?? { from, to, kind, actions: [] };
    if (!known.actions.includes(action)) known.actions.push(action);
    links.set(key, known);
  }
  for (const state of spots.keys()) if (state.parent) link(state.parent, state, "unpruned", state.action);
  for (const state of spots.keys()) {
    for (const { target, kind, action } of state.edges ?? []) {
      const reached = graph.states[target] as GraphState;
      // Only new states are traced into a summary, or every state would have three lines to it.
      if (kind === "unpruned" || spots.has(reached)) link(state, reached, kind as LinkKind, action);
    }
  }
  return { rows, links: [...links.values()], height: (rows.length - 1) * rowPitch + 2 * spotSize.height + 12 };
}

/** SVG path data. An edge that goes back leaves from below and arrives from below, with an arrowhead. */
export function curveOf({ from, to }: Link): string {
  const half = spotSize.height / 2;
  if (to.y > from.y) {
    const middle = (from.y + to.y) / 2;
    return `M${from.x},${from.y + half}C${from.x},${middle} ${to.x},${middle} ${to.x},${to.y - half}`;
  }
  const [endX, endY] = [to.x + 12, to.y + half];
  const [startY, bendY] = to.y === from.y ? [endY, endY + 24] : [from.y - half, from.y - half - 24];
  return `M${from.x - 12},${startY}C${from.x - 12},${bendY} ${endX},${endY + 24} ${endX},${endY}m-3,6l3,-6l3,6`;
}
