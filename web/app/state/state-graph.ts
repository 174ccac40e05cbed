// The graph of the latest exploration, gathered as it grows, whichever view is open. It keeps a few
// numbers for every state, and edges only for the best of each depth, so its size never slows a view.
import { computed, effect, signal } from "@preact/signals";
import type { ExploreGraph } from "phasewalk";
import { exploration, shownExploration } from "./searches.ts";
import type { KeptRun } from "./storage/results.ts";

export interface GraphState {
  id: number;
  depth: number;
  cost: number;
  reward: number;
  /** The first edge that reached it. */
  parent: GraphState | undefined;
  action: string;
  isDropped: boolean;
  /** Known only for the best of each depth. Those that lead back here are left out. */
  edges?: ExploreGraph["edges"];
}

export interface Depth {
  count: number;
  worstCost: number;
  /** Best first, and the earlier first among equals. */
  best: GraphState[];
}

const keptPerDepth = 100;

export class StateGraph {
  readonly states: GraphState[] = [];
  readonly depths: Depth[] = [];
  edgeCount = 0;

  add({ nodes, edges }: ExploreGraph): void {
    const first = this.states.length;
    const place = (parent?: GraphState, action = ""): void => {
      const { cost, reward, dropped } = nodes[this.states.length - first] as ExploreGraph["nodes"][number];
      const depth = parent ? parent.depth + 1 : 0;
      this.#rank({ id: this.states.length, depth, cost, reward, parent, action, isDropped: dropped });
    };
    if (first === 0 && nodes.length > 0) place();
    for (const edge of edges) {
      const source = this.states[edge.source];
      if (edge.kind === "unpruned") place(source, edge.action);
      if (edge.kind !== "self_pruned") source?.edges?.push(edge);
    }
    this.edgeCount += edges.length;
  }

  /** The best state of all, and the shortest way to it among equals. */
  get best(): GraphState | undefined {
    const leaders = this.depths.flatMap(({ best }) => best[0] ?? []);
    return leaders.sort((a, b) => a.cost - b.cost)[0];
  }

  #rank(state: GraphState): void {
    this.states.push(state);
    this.depths[state.depth] ??= { count: 0, worstCost: state.cost, best: [] };
    const depth = this.depths[state.depth] as Depth;
    depth.count++;
    depth.worstCost = Math.max(depth.worstCost, state.cost);
    const place = depth.best.findLastIndex((other) => other.cost <= state.cost) + 1;
    if (place === keptPerDepth) return;
    state.edges = [];
    depth.best.splice(place, 0, state);
    depth.best.length = Math.min(depth.best.length, keptPerDepth);
  }
}

/** From the start to `end`. */
export function pathTo<Node extends { parent: Node | undefined }>(end: Node | undefined): Node[] {
  const path = [];
  for (let node = end; node; node = node.parent) path.push(node);
  return path.reverse();
}

/** Gathered from the reports of progress. Only the result tells which states a beam dropped. */
const growing = signal<{ graph: StateGraph; options: object } | undefined>(undefined);
const gathered = new WeakSet<ExploreGraph>();
const finished = new WeakMap<ExploreGraph, { graph: StateGraph }>();

effect(() => {
  const { isRunning, options, progress } = exploration.run.value ?? {};
  const growth = progress?.graphGrowth;
  const before = growing.peek();
  const graph = before && before.options === options ? before.graph : new StateGraph();
  if (growth && !gathered.has(growth)) {
    gathered.add(growth);
    graph.add(growth);
  }
  growing.value = isRunning && options ? { graph, options } : undefined;
});

/** A new object whenever the graph has grown. */
export const stateGraph = computed((): { graph: StateGraph } | undefined => {
  const { graph: whole, edgeCount = 0 }: Partial<KeptRun["result"]> = shownExploration.value?.result ?? {};
  if (!whole) return growing.value;
  if (!finished.has(whole)) {
    const graph = new StateGraph();
    graph.add(whole);
    graph.edgeCount = edgeCount;
    finished.set(whole, { graph });
  }
  return finished.get(whole);
});
