// The graph of the latest exploration, gathered as it grows, whichever view is open. It keeps a few
// numbers for every state, and edges only for the best of each depth, so its size never slows a view.
import { effect, signal } from "@preact/signals";
import type { ExploreGraph } from "phasewalk";
import { exploration } from "./searches.ts";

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

  /** Adds what the reports of progress left out. Only now is it known which states a beam dropped. */
  complete({ nodes, edges }: ExploreGraph): void {
    this.add({ nodes: nodes.slice(this.states.length), edges: edges.slice(this.edgeCount) });
    for (const state of this.states) state.isDropped = nodes[state.id]?.dropped ?? false;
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

/** A new object whenever the graph has grown. */
export const stateGraph = signal<{ graph: StateGraph } | undefined>(undefined);

const graphs = new WeakMap<object, StateGraph>();
const gathered = new WeakSet<object>();

effect(() => {
  const run = exploration.run.value;
  if (!run?.options.graph) {
    stateGraph.value = undefined;
    return;
  }
  const graph = graphs.get(run.options) ?? new StateGraph();
  graphs.set(run.options, graph);
  const growth = run.progress?.graphGrowth;
  if (growth && !gathered.has(growth)) {
    gathered.add(growth);
    graph.add(growth);
  }
  if (run.result?.graph) graph.complete(run.result.graph);
  stateGraph.value = { graph };
});
