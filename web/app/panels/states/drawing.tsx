// The state graph: buttons for states, over lines for edges.
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { type GraphState, pathTo, type StateGraph } from "../../state/index.ts";
import { useSize } from "../../ui/hooks/use-size.ts";
import { formatCount, plural } from "../../ui/index.ts";
import { arrange, curveOf, type Link, type LinkKind, type Spot, spotSize } from "./arrange.ts";

interface DrawingProps {
  /** A new object whenever the graph has grown. */
  grown: { graph: StateGraph };
  kinds: LinkKind[];
  /** The steps of the state that the page shows. */
  current: string[] | undefined;
  onOpen: (state: GraphState) => void;
  onList: (depth: number) => void;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const short = (count: number): string => (count < 100_000 ? String(count) : compact.format(count));

const isDirect = ({ from, to }: Link): boolean => !!from.state && !!to.state;

export function actionsTo(state: GraphState): string[] {
  return pathTo(state).flatMap(({ parent, action }) => (parent ? action : []));
}

function describe({ state, others = 0, depth, isOnBestPath }: Spot): string {
  if (!state) return `+${short(others)}: the other states at depth ${depth}`;
  const notes = [isOnBestPath && "on the best path", state.isDropped && "dropped from the beam"].filter(Boolean);
  const way = actionsTo(state).join(", ") || "the start";
  return [`${short(state.cost)}: ${way}`, `reward ${state.reward.toFixed(4)}`, ...notes].join("; ");
}

function EdgeLabel({ link, at, isLong }: { link: Link; at: Spot; isLong: boolean }): JSX.Element {
  const [first, ...others] = link.actions;
  const [x, y] = isLong ? [(link.from.x + link.to.x) / 2, (link.from.y + link.to.y) / 2 + 4] : [at.x, at.y - 17];
  return (
    <text x={x} y={y}>
      {first}
      {others.length > 0 && ` +${others.length}`}
    </text>
  );
}

export function Drawing({ grown, kinds, current, onOpen, onList }: DrawingProps): JSX.Element {
  const host = useRef<HTMLFieldSetElement>(null);
  const { width } = useSize(host);
  const { rows, links, height } = useMemo(() => arrange(grown.graph, Math.max(width, 200)), [grown, width]);
  const [pointed, setPointed] = useState<string | undefined>(undefined);
  const [wantedEntry, setEntry] = useState("0");
  const spots = rows.flat();
  const entry = spots.some(({ key }) => key === wantedEntry) ? wantedEntry : "0";
  const rewards = [...new Set(spots.flatMap(({ state }) => state?.reward ?? []))].sort((a, b) => a - b);
  const currentText = current?.join();

  function onKeyDown(event: KeyboardEvent, spot: Spot): void {
    const [across, down] =
      { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
    if (across === undefined || down === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    const row = rows[spot.depth + down] ?? [];
    const nearest = row.toSorted((a, b) => Math.abs(a.x - spot.x) - Math.abs(b.x - spot.x))[0];
    const next = down === 0 ? row[row.indexOf(spot) + across] : nearest;
    if (next) host.current?.querySelectorAll("button")[spots.indexOf(next)]?.focus();
  }

  function button(spot: Spot): JSX.Element {
    const { key, x, y, state, others = 0 } = spot;
    const reward = state?.reward ?? 0;
    // By rank, since most states lie close to the best.
    const level = reward > 0 ? Math.ceil(4 * ((rewards.indexOf(reward) + 1) / rewards.length) ** 2) : 0;
    const looks = [
      reward < 0 && "loss",
      !state && "others",
      state?.isDropped && "dropped",
      spot.isOnBestPath && "best",
    ];
    const isCurrent = !!state && state.depth === current?.length && actionsTo(state).join() === currentText;
    return (
      <button
        key={key}
        type="button"
        class={`state level-${level} ${looks.filter(Boolean).join(" ")}`}
        style={{ left: `${x}px`, top: `${y}px`, width: `${spotSize.width}px`, height: `${spotSize.height}px` }}
        title={describe(spot)}
        aria-label={describe(spot)}
        aria-current={isCurrent}
        tabIndex={key === entry ? 0 : -1}
        onClick={() => (state ? onOpen(state) : onList(spot.depth))}
        onKeyDown={(event) => onKeyDown(event, spot)}
        onFocus={() => {
          setEntry(key);
          setPointed(key);
        }}
        onBlur={() => setPointed(undefined)}
        onPointerEnter={() => setPointed(key)}
        onPointerLeave={() => setPointed(undefined)}
      >
        {state ? short(state.cost) : `+${others < 1000 ? others : compact.format(others)}`}
      </button>
    );
  }

  const buttons = useMemo(() => spots.map(button), [rows, entry, currentText]);
  const onBestPath = links.filter(
    ({ from, to }) => from.isOnBestPath && to.isOnBestPath && to.state?.parent === from.state,
  );
  const touching = links.filter(({ from, to }) => from.key === pointed || to.key === pointed);
  const arriving = touching.filter(
    ({ to, kind }) => to.key === pointed && to.state && kind === "unpruned" && !to.isOnBestPath,
  );
  const lines = (some: Link[], wanted: LinkKind[]): JSX.Element[] =>
    wanted.map((kind) => (
      <path key={kind} class={kind} d={some.flatMap((link) => (link.kind === kind ? curveOf(link) : [])).join("")} />
    ));
  return (
    <fieldset class="state-graph" ref={host} aria-label="States by depth" style={{ height: `${height}px` }}>
      <svg aria-hidden="true">
        <g class={pointed ? "edges faded" : "edges"}>{lines(links.filter(isDirect), kinds)}</g>
        <g class="edges faded">
          {lines(
            links.filter((link) => !isDirect(link)),
            kinds,
          )}
        </g>
        <path class="best-path" d={onBestPath.map(curveOf).join("")} />
        <g class="edges pointed">{lines(touching, ["unpruned", "cross_pruned", "back_pruned"])}</g>
        <g class="edge-labels">
          {[...onBestPath, ...arriving].map((link) => (
            <EdgeLabel key={link.to.key} link={link} at={link.to} isLong={!!link.to.isOnBestPath} />
          ))}
        </g>
      </svg>
      {grown.graph.depths.map(({ count }, depth) => (
        <p key={depth} class="depth-label" style={{ top: `${rows[depth]?.[0]?.y}px` }} title={plural(count, "state")}>
          {depth === 0 ? "Start" : `Depth ${depth}`}
          {depth > 0 && <span>{formatCount(count)}</span>}
        </p>
      ))}
      {width > 0 && buttons}
    </fieldset>
  );
}
