// What each kind of graph draws.
import type { CallingFunction, Change, FlowBlock, FunctionAnalysis, PlacedNote } from "phasewalk";
import { type Arrow, type Box, clip, type Sketch, type Tone } from "../../ui/graph/scene.ts";

export interface FlowSide {
  blocks: FlowBlock[];
  mark: "+" | "−";
  /** The notes of a user's pass on this function. */
  notes: PlacedNote[];
}

export type AnalysisKind = "dominators" | "loops" | "frequencies";

export type GraphRequest =
  | { kind: "flow"; sides: FlowSide[]; withCode: boolean }
  | { kind: AnalysisKind; analysis: FunctionAnalysis; notes: PlacedNote[]; withCode: boolean }
  | { kind: "calls"; functions: CallingFunction[] };

const tones: Record<Change, Tone> = { same: "plain", changed: "warning", added: "good", removed: "bad" };
const blank: Box = { title: "", tag: "", tone: "plain", shape: "square", lines: [], tooltip: "" };
const plainArrow = { label: "", style: "solid", isUpward: false } as const;

/** A block's notes come after its instructions, so that a line's index stays that of its instruction. */
function sketchFlow({ blocks, mark, notes }: FlowSide, withCode: boolean): Sketch {
  const boxes = blocks.map(
    ({ name, change, lines }): Box => ({
      ...blank,
      title: name,
      tag: change === "same" ? "" : change,
      tone: tones[change],
      shape: change === "removed" ? "dashed" : "square",
      lines: withCode ? lines.map(({ text, changed }) => ({ text, mark: changed ? mark : "" })) : [],
    }),
  );
  for (const { block, instruction, text } of notes) {
    const lines = boxes[block ?? 0]?.lines ?? [];
    const own = instruction === null ? undefined : lines[instruction];
    if (own) own.text = `${clip(own.text, 40)}  ▸ ${text}`;
    else if (instruction === null) lines.push({ text: `▸ ${text}`, mark: "" });
  }
  const arrows = blocks.flatMap(({ edges }, source) =>
    edges.map(
      ({ target, label, back }): Arrow => ({
        source,
        target,
        label: clip(label, 20),
        style: back ? "dashed" : "solid",
        isUpward: back,
      }),
    ),
  );
  return { boxes, arrows };
}

function markDominators({ boxes }: Sketch, { facts }: FunctionAnalysis): Sketch {
  return {
    boxes: boxes.map((box, index) =>
      index > 0 && facts[index]?.dominator === null ? { ...box, tag: "unreachable", shape: "dashed" } : box,
    ),
    arrows: facts.flatMap(({ dominator }, target) =>
      dominator === null ? [] : { ...plainArrow, source: dominator, target },
    ),
  };
}

export function depthOf({ loops }: FunctionAnalysis, loop: number | null): number {
  let depth = 0;
  for (let at = loop; at !== null; at = loops[at]?.parent ?? null) depth++;
  return depth;
}

function markLoops({ boxes, arrows }: Sketch, analysis: FunctionAnalysis): Sketch {
  const byDepth: Tone[] = ["warning", "accent", "good"];
  const marked = boxes.map((box, index): Box => {
    const loop = analysis.facts[index]?.loop ?? null;
    if (loop === null) return box;
    const { header, tripCount } = analysis.loops[loop] ?? {};
    const trips = /^\d+$/.test(tripCount ?? "") ? `, ${tripCount} trips` : "";
    const tag = header === index ? `header of loop ${loop + 1}${trips}` : `loop ${loop + 1}`;
    return { ...box, tag, tone: byDepth[depthOf(analysis, loop) % byDepth.length] ?? "plain" };
  });
  return { boxes: marked, arrows };
}

function markFrequencies({ boxes, arrows }: Sketch, { facts }: FunctionAnalysis): Sketch {
  const most = facts.reduce((highest, { frequency }) => Math.max(highest, frequency), 0);
  const probabilities = facts.flatMap((block) => block.probabilities);
  return {
    boxes: boxes.map((box, index): Box => {
      const { frequency = 0 } = facts[index] ?? {};
      const tone = frequency <= 1.001 ? "plain" : frequency > most / 2 ? "bad" : "warning";
      return { ...box, tone, tag: `×${Number(frequency.toPrecision(3))}` };
    }),
    arrows: arrows.map((arrow, index) => {
      const probability = probabilities[index] ?? 1;
      return { ...arrow, label: probability < 1 ? `${Number((100 * probability).toPrecision(3))}%` : "" };
    }),
  };
}

function sketchCalls(functions: CallingFunction[]): Sketch {
  return {
    boxes: functions.map(({ label, instructions, indirectCalls, isRecursive }): Box => {
      const facts = [
        `${instructions} instruction${instructions === 1 ? "" : "s"}`,
        ...(indirectCalls > 0 ? [`${indirectCalls} through a pointer`] : []),
      ];
      if (instructions === 0) return { ...blank, title: label, shape: "dashed", tooltip: `${label} is only declared.` };
      return {
        ...blank,
        title: label,
        tooltip: label,
        ...(isRecursive && { tag: "recursive", tone: "accent" }),
        lines: facts.map((text) => ({ text, mark: "" })),
      };
    }),
    arrows: functions.flatMap(({ calls }, source) =>
      calls.map(({ callee, sites }) => ({
        ...plainArrow,
        source,
        target: callee,
        label: sites > 1 ? `×${sites}` : "",
      })),
    ),
  };
}

const markers = { dominators: markDominators, loops: markLoops, frequencies: markFrequencies };

export function sketchesFor(request: GraphRequest): Sketch[] {
  if (request.kind === "calls") return [sketchCalls(request.functions)];
  if (request.kind === "flow") return request.sides.map((side) => sketchFlow(side, request.withCode));
  const { kind, analysis, notes, withCode } = request;
  return [markers[kind](sketchFlow({ blocks: analysis.blocks, mark: "+", notes }, withCode), analysis)];
}
