// The observation of a large module is many megabytes, so it is also read here.
import type { ProgramlGraph } from "phasewalk";
import { answerWith, place } from "../../ui/graph/graphviz.ts";
import { type Arrow, type Box, clip, type Scene } from "../../ui/graph/scene.ts";

export interface ProgramlRequest {
  json: string;
  function: string;
  part: number;
  withText: boolean;
}

export interface ProgramlDrawing {
  functions: string[];
  function: string;
  /** A long function is drawn in parts. These are their names. */
  parts: string[];
  part: number;
  scene: Scene;
  whole: { nodes: number; links: number };
}

type Node = ProgramlGraph["nodes"][number];

const instructionsInPart = 40;
const instruction = 0;
const [control, , call] = [0, 1, 2];
const looks = [
  { shape: "square", tone: "accent" },
  { shape: "round", tone: "plain" },
  { shape: "dashed", tone: "warning" },
] as const;
const styles = ["solid", "dashed", "dotted"] as const;

const fullText = (node: Node): string => node.features?.full_text[0]?.trim().replace(/\s+/g, " ") ?? "";

async function draw(request: ProgramlRequest): Promise<ProgramlDrawing> {
  const { graph, nodes, links }: ProgramlGraph = JSON.parse(request.json);
  const nameOf = (node: Node): string => graph.function[node.function]?.name || `@${node.function}`;
  // The root and the stand-ins for declarations have no text.
  const instructions = nodes.filter((node) => node.type === instruction && fullText(node));
  const functions = [...new Set(instructions.map(nameOf))];
  const chosen = functions.includes(request.function) ? request.function : (functions[0] ?? "");
  const body = instructions.filter((node) => nameOf(node) === chosen);
  const parts = Array.from({ length: Math.ceil(body.length / instructionsInPart) }, (_, index) => {
    return `${index * instructionsInPart + 1} to ${Math.min(body.length, (index + 1) * instructionsInPart)}`;
  });
  const part = parts[request.part] ? request.part : 0;
  const inside = new Set(body.slice(part * instructionsInPart, (part + 1) * instructionsInPart).map(({ id }) => id));

  const boxes: Box[] = [];
  const places = new Map<number, number>();
  function boxFor(id: number): number {
    if (places.has(id)) return places.get(id) as number;
    const node = nodes[id] as Node;
    const isOutside = node.type === instruction && !inside.has(id);
    boxes.push({
      title: clip((request.withText && !isOutside && fullText(node)) || node.text, 44),
      tag: isOutside && id > 0 ? `in ${clip(nameOf(node), 24)}` : "",
      ...(looks[node.type] ?? looks[0]),
      ...(isOutside && { tone: "plain" }),
      lines: [],
      tooltip: fullText(node),
    });
    places.set(id, boxes.length - 1);
    return boxes.length - 1;
  }
  for (const id of inside) boxFor(id);
  // Of the calls to this function only the root's are drawn: the others belong to their callers.
  const callsOut = (source: number, target: number): boolean =>
    source === 0 || target === 0 || (inside.has(source) ? nodes[source] : nodes[target])?.text === "call";
  const arrows = links
    .filter(
      ({ source, target, flow }) =>
        (inside.has(source) || inside.has(target)) && (flow !== call || callsOut(source, target)),
    )
    .map(
      ({ source, target, flow, position }): Arrow => ({
        source: boxFor(source),
        target: boxFor(target),
        label: position > 0 ? String(position) : "",
        style: styles[flow] ?? "solid",
        isUpward: flow === control && target < source,
      }),
    );
  const whole = { nodes: nodes.length, links: links.length };
  return { functions, function: chosen, parts, part, whole, scene: await place({ boxes, arrows }) };
}

answerWith(draw);
