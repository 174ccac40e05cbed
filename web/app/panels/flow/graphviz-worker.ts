import type { Change, FlowBlock } from "phasewalk";
import { answerWith, place } from "../../ui/graph/graphviz.ts";
import { clip, type Sketch, type Tone } from "../../ui/graph/scene.ts";

export interface FlowRequest {
  sides: { blocks: FlowBlock[]; mark: "+" | "−" }[];
  withCode: boolean;
}

const tones: Record<Change, Tone> = { same: "plain", changed: "warning", added: "good", removed: "bad" };

function sketch({ blocks, mark }: FlowRequest["sides"][number], withCode: boolean): Sketch {
  return {
    boxes: blocks.map(({ name, change, lines }) => ({
      title: name,
      tag: change === "same" ? "" : change,
      tone: tones[change],
      shape: change === "removed" ? "dashed" : "square",
      lines: withCode ? lines.map(({ text, changed }) => ({ text, mark: changed ? mark : "" })) : [],
      tooltip: "",
    })),
    arrows: blocks.flatMap(({ edges }, source) =>
      edges.map(({ target, label, back }) => ({
        source,
        target,
        label: clip(label, 20),
        style: back ? "dashed" : "solid",
        isUpward: back,
      })),
    ),
  };
}

answerWith(({ sides, withCode }: FlowRequest) => Promise.all(sides.map((side) => place(sketch(side, withCode)))));
