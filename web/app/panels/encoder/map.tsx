// The encodings of a program's live ranges, as points in a plane.
import "./encoder.css";
import type { Decision, Vector } from "phasewalk";
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { words } from "../../mlgo/problems.ts";
import { decisions as played, setting, view } from "../../state/index.ts";
import { useSize } from "../../ui/hooks/use-size.ts";
import { formatCount, plural, Section, Select } from "../../ui/index.ts";
import { project } from "./projection.ts";

/** Positions with the same instructions have one encoding, and so one dot. */
interface Dot {
  encoding: Float32Array;
  /** The decision in which it is first seen, or first chosen. */
  index: number;
  label: string;
  slots: number;
  hottest: number;
  isChosen: boolean;
}

const mostDots = 3000;
const margin = 10;

/** Each gives a level from 0 to 2, and names the three. */
const colourings: Record<string, { label: string; levels: string[]; of(dot: Dot): number }> = {
  frequency: {
    label: "how often it is used",
    levels: ["up to twice a call", "up to 50 times", "more often"],
    of: ({ hottest }) => Number(hottest > 2) + Number(hottest > 50),
  },
  length: {
    label: "its uses and definitions",
    levels: ["up to 4", "5 to 15", "over 15"],
    of: ({ slots }) => Number(slots > 4) + Number(slots > 15),
  },
  chosen: { label: "the heuristic's choice", levels: ["never chosen", "chosen"], of: (dot) => Number(dot.isChosen) },
};
const colouring = setting("colour-by", "frequency", Object.keys(colourings));

function dotsOf(decisions: Decision[], encodings: Float32Array[][]): Dot[] {
  const dots = new Map<string, Dot>();
  for (const [index, { features, action, label }] of decisions.entries()) {
    for (const [position, encoding] of (encodings[index] ?? []).entries()) {
      const row = (name: string): number[] => [...((features[name] as Vector[])[position] ?? [])];
      const slots = row("lr_use_def_opcode").filter(Boolean).length;
      const key = encoding.join();
      const isChosen = position === action;
      if (slots === 0 || (dots.has(key) ? !isChosen || dots.get(key)?.isChosen : dots.size >= mostDots)) continue;
      dots.set(key, { encoding, index, label, slots, isChosen, hottest: Math.max(...row("lr_use_def_freq")) });
    }
  }
  return [...dots.values()];
}

function visit({ index }: Dot): void {
  const list = played.regalloc;
  // The map is of the heuristic's own compilation.
  if (list.made.value?.length === 0) list.show(index);
  else list.make([], index);
  view.value = words.regalloc.view;
}

/** A circle, a square and a triangle, so that colour carries nothing alone. */
const shapes = ["m-4 0a4 4 0 108 0a4 4 0 10-8 0", "m-3.5-3.5h7v7h-7z", "m0-5l4.8 8.5h-9.6z"];

export function EncodingMap({
  decisions,
  encodings,
}: {
  decisions: Decision[];
  encodings: Float32Array[][];
}): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const dots = useMemo(() => dotsOf(decisions, encodings), [encodings]);
  const { points, share } = useMemo(() => project(dots.map(({ encoding }) => encoding)), [dots]);
  const scale = (axis: 0 | 1, room: number): number[] => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return values.map((value) => margin + (room - 2 * margin) * (high > low ? (value - low) / (high - low) : 0.5));
  };
  const [xs, ys] = [scale(0, width), scale(1, height)];
  const { levels, of } = colourings[colouring.value] as (typeof colourings)[string];
  return (
    <Section
      title="A map of this program's live ranges"
      hint={`The 16 numbers of each, along the two directions that hold ${Math.round(100 * share)}% of their variance. Click one to go to its decision.`}
      actions={
        <Select
          label="Mark by"
          value={colouring.value}
          options={Object.entries(colourings).map(([value, { label }]) => ({ value, label }))}
          onChange={(value) => (colouring.value = value)}
        />
      }
    >
      <div class="encoding-map" ref={frame}>
        <svg role="img" aria-label={`A map of ${plural(dots.length, "encoding")}`}>
          {dots.map((dot, at) => (
            // biome-ignore lint/a11y/noStaticElementInteractions: The Eviction view lists the same decisions.
            <path
              key={at}
              class={`level-${of(dot)}`}
              d={`M${xs[at]} ${ys[at]}${shapes[of(dot)]}`}
              onClick={() => visit(dot)}
            >
              <title>{`Decision ${dot.index + 1}, ${dot.label}: ${plural(dot.slots, "instruction")}, the hottest run ${formatCount(dot.hottest)} times a call`}</title>
            </path>
          ))}
        </svg>
      </div>
      <p class="row hint encoding-key">
        {levels.map((name, level) => (
          <span key={name}>
            <svg aria-hidden="true">
              <path class={`level-${level}`} d={`M6 7${shapes[level]}`} />
            </svg>
            {name}
          </span>
        ))}
      </p>
    </Section>
  );
}
