import type { CallSiteScene } from "phasewalk";
import { answerWith, place } from "../../ui/graph/graphviz.ts";
import { type Arrow, type Box, clip, type Scene } from "../../ui/graph/scene.ts";

export type CallGraphRequest = Pick<CallSiteScene, "graph" | "caller" | "callee">;

/** Of a larger module, only the functions nearest to the call are drawn. */
const mostFunctions = 40;

/** The callee comes first, and then the caller. */
function nearest({ graph, caller, callee }: CallGraphRequest): number[] {
  const found = new Set([callee, caller]);
  // A set's loop also visits what is added on the way.
  for (const at of found) {
    for (const call of graph.calls) {
      if (found.size >= mostFunctions) return [...found];
      if (call.caller === at || call.callee === at) found.add(call.caller).add(call.callee);
    }
  }
  return [...new Set([...found, ...graph.functions.keys()])].slice(0, mostFunctions);
}

function draw(request: CallGraphRequest): Promise<Scene> {
  const { graph, caller, callee } = request;
  const drawn = nearest(request);
  const boxes = drawn.map((index): Box => {
    const { label, instructions, local } = graph.functions[index] as CallSiteScene["graph"]["functions"][number];
    return {
      title: clip(label, 28),
      tag: index === callee ? "callee" : index === caller ? "caller" : "",
      tone: index === callee ? "warning" : index === caller ? "accent" : "plain",
      shape: local ? "dashed" : "square",
      lines: [{ text: `size ${instructions}`, mark: "" }],
      tooltip: label,
    };
  });
  const arrows = graph.calls
    .map(
      (call): Arrow => ({
        source: drawn.indexOf(call.caller),
        target: drawn.indexOf(call.callee),
        label: call.count > 1 ? `×${call.count}` : "",
        style: call.caller === caller && call.callee === callee ? "dashed" : "solid",
        isUpward: false,
      }),
    )
    .filter(({ source, target }) => source >= 0 && target >= 0);
  return place({ boxes, arrows });
}

answerWith(draw);
