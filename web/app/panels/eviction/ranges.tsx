// The answers to an eviction, each with its live ranges drawn along the function's instructions.
import type { EvictionScene, LiveRange } from "phasewalk";
import type { JSX } from "preact";
import type { Turn } from "../../mlgo/game.tsx";
import { evictNothing } from "../../mlgo/problems.ts";
import { Backers, Outcome } from "../../mlgo/turn-parts.tsx";
import { Button, formatCount, Table } from "../../ui/index.ts";

interface Answer {
  position: number;
  title: string;
  ranges: LiveRange[];
}

/** The first instruction in sight, and how many there are. */
type Span = [start: number, length: number];

/** From the first instruction of the range that asks to its last, and as much again around it. */
function spanAround({ range, instructions }: EvictionScene): Span {
  const [from, to] = [range.segments[0]?.[0] ?? 0, range.segments.at(-1)?.[1] ?? instructions.length];
  const margin = Math.max(20, Math.ceil((to - from) / 2));
  const start = Math.max(0, from - margin);
  return [start, Math.min(instructions.length, to + margin) - start];
}

function Track({ scene, answer, span }: { scene: EvictionScene; answer: Answer; span: Span }): JSX.Element {
  const { blocks, instructions } = scene;
  const hottest = Math.log1p(Math.max(...blocks.map(({ frequency }) => frequency)));
  const tick = (at: number, kind: "read" | "write", name: string): JSX.Element => (
    <path key={`${kind}${at}`} class={kind} d={`M${at + 0.5} ${kind === "read" ? 2 : 10}v8`}>
      <title>{`${name} is ${kind === "read" ? "read" : "written"} by ${instructions[at]}`}</title>
    </path>
  );
  return (
    <svg
      class={answer.position === evictNothing ? "track asking" : "track"}
      viewBox={`${span[0]} 0 ${span[1]} 20`}
      preserveAspectRatio="none"
      role="img"
      aria-label={answer.ranges
        .map(
          ({ name, segments }) =>
            `${name} lives over instructions ${segments.map((ends) => ends.join(" to ")).join(", ")}`,
        )
        .join(". ")}
    >
      {blocks.map(({ name, start, frequency }, index) => (
        <rect
          key={name}
          class="block"
          x={start}
          width={(blocks[index + 1]?.start ?? instructions.length) - start}
          height={20}
          fill-opacity={0.3 * (Math.log1p(frequency) / hottest) ** 2}
        >
          <title>{`${name} runs ${formatCount(frequency)} times for each call`}</title>
        </rect>
      ))}
      {answer.ranges.map(({ name, segments, reads, writes, stage }) => (
        <g key={name}>
          {segments.map(([from, to], index) => (
            <rect key={index} class="segment" x={from + 0.3} width={to - from + 0.4} y={7} height={6}>
              <title>{`${name}, at the stage ${stage}`}</title>
            </rect>
          ))}
          {reads.map((at) => tick(at, "read", name))}
          {writes.map((at) => tick(at, "write", name))}
        </g>
      ))}
    </svg>
  );
}

function heaviest(ranges: LiveRange[]): string {
  const weight = Math.max(0, ...ranges.map((range) => range.weight ?? Number.POSITIVE_INFINITY));
  return Number.isFinite(weight) ? weight.toLocaleString("en", { maximumSignificantDigits: 2 }) : "∞";
}

export function Ranges({ turn, scene, isWhole }: { turn: Turn; scene: EvictionScene; isWhole: boolean }): JSX.Element {
  const span: Span = isWhole ? [0, scene.instructions.length] : spanAround(scene);
  const answers: Answer[] = [
    { position: evictNothing, title: "Nothing", ranges: [scene.range] },
    ...scene.candidates.map(({ position, register, evicts }) => ({ position, title: register, ranges: evicts })),
  ];
  return (
    <Table
      label="Candidates"
      rows={answers}
      columns={[
        {
          title: "Evict",
          cell: ({ position, title, ranges }) => (
            <Button
              once
              label={position === evictNothing ? "Evict nothing" : `Evict from ${title}`}
              title={`Position ${position}: ${ranges.map(({ name }) => name).join(", ")}`}
              pressed={turn.taken === position}
              disabled={!turn.question.legal.includes(position)}
              onClick={() => turn.choose(position)}
            >
              {title}
            </Button>
          ),
        },
        {
          title: "Score then",
          numeric: true,
          cell: ({ position }) =>
            turn.question.legal.includes(position) && <Outcome problem="regalloc" turn={turn} action={position} />,
        },
        {
          title: `Instructions ${span[0]} to ${span[0] + span[1] - 1}`,
          cell: (answer) => <Track scene={scene} answer={answer} span={span} />,
        },
        { title: "Weight", numeric: true, cell: ({ ranges }) => heaviest(ranges) },
        { title: "Chosen by", cell: ({ position }) => <Backers turn={turn} action={position} /> },
      ]}
    />
  );
}
