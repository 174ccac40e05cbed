// Line charts. Lines differ in their dashes and are named in words, so colour carries nothing alone.
import "uplot/dist/uPlot.min.css";
import "./chart.css";
import "./valid-language.ts";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { formatCount } from "../format.tsx";
import { colorOf, isDark } from "../theme.ts";

export interface Series {
  label: string;
  values: (number | null)[];
  /** A token. Unless told, --series-1 and so on in turn. */
  color?: string;
  /** A value holds until the next one. */
  stepped?: boolean;
  points?: boolean;
}

export interface ChartProps {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  x: number[];
  xLabel: string;
  yLabel: string;
  series: Series[];
  /** Named horizontal lines, such as -Oz. */
  levels?: { label: string; value: number }[];
  /** The x to mark with a vertical line. */
  marked?: number | undefined;
  /** Lower values run off the bottom, and higher ones off the top. */
  floor?: number | undefined;
  ceiling?: number | undefined;
  wholeX?: boolean;
  height?: number;
  onPick?: (index: number) => void;
}

const dashes = [[], [7, 4], [2, 4], [10, 4, 2, 4]];
const wholeIncrements = [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));
const fontFamily = '"Inter Variable", system-ui, sans-serif';

function drawGuides(plot: uPlot, { levels = [], marked }: ChartProps): void {
  const { ctx, bbox } = plot;
  const scale = uPlot.pxRatio;
  const line = (x0: number, y0: number, x1: number, y1: number): void => {
    ctx.beginPath();
    ctx.moveTo(x0, y0);
    ctx.lineTo(x1, y1);
    ctx.stroke();
  };
  ctx.save();
  Object.assign(ctx, {
    lineWidth: scale,
    font: `${12 * scale}px ${fontFamily}`,
    textAlign: "left",
    textBaseline: "middle",
  });
  if (marked !== undefined) {
    ctx.strokeStyle = colorOf("--accent");
    const x = plot.valToPos(marked, "x", true);
    line(x, bbox.top, x, bbox.top + bbox.height);
  }
  ctx.strokeStyle = ctx.fillStyle = colorOf("--text-muted");
  ctx.setLineDash([4 * scale, 4 * scale]);
  let labelY = Number.NEGATIVE_INFINITY;
  for (const { label, value } of levels.toSorted((a, b) => b.value - a.value)) {
    const y = plot.valToPos(value, "y", true);
    line(bbox.left, y, bbox.left + bbox.width, y);
    labelY = Math.max(y, labelY + 14 * scale);
    ctx.fillText(label, bbox.left + bbox.width + 6 * scale, labelY);
  }
  ctx.restore();
}

function optionsFor(latest: { current: ChartProps }, width: number): uPlot.Options {
  const { series, xLabel, yLabel, wholeX, height = 240 } = latest.current;
  const axis: uPlot.Axis = {
    stroke: colorOf("--text-muted"),
    font: `12px ${fontFamily}`,
    labelFont: `12px ${fontFamily}`,
    labelSize: 18,
    grid: { stroke: colorOf("--line"), width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map(formatCount),
  };
  const value = (_: uPlot, given: number | null): string => (given === null ? "–" : formatCount(given));
  const range = (_: uPlot, min: number | null, max: number | null): uPlot.Range.MinMax => {
    const { levels = [], floor = -Infinity, ceiling = Infinity } = latest.current;
    const all = [min, max, ...levels.map((level) => level.value)].filter((y) => y !== null);
    if (all.length === 0) return [0, 1];
    return uPlot.rangeNum(Math.max(Math.min(...all), floor), Math.min(Math.max(...all), ceiling), 0.1, true);
  };
  return {
    width,
    height,
    padding: [10, 40, 0, 0],
    cursor: { y: false, drag: { x: false, y: false } },
    scales: { x: { time: false, range: (_, min, max) => [min, max > min ? max : min + 1] }, y: { range } },
    axes: [
      { ...axis, label: xLabel, size: 26, grid: { show: false }, ...(wholeX && { incrs: wholeIncrements }) },
      { ...axis, label: yLabel, size: 54 },
    ],
    series: [
      { label: xLabel, value },
      ...series.map((line, index) => ({
        label: line.label,
        value,
        stroke: colorOf(line.color ?? `--series-${(index % 4) + 1}`),
        dash: dashes[index % dashes.length],
        width: 2,
        points: { show: line.points ?? false, size: 6, fill: colorOf("--surface") },
        ...(line.stepped && { paths: uPlot.paths.stepped?.({ align: 1 }) }),
      })),
    ],
    hooks: { drawAxes: [(plot) => drawGuides(plot, latest.current)] },
  };
}

export function Chart(props: ChartProps): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;

  const shape = [props.xLabel, props.yLabel, props.height, ...props.series.map(({ label }) => label)].join();
  useLayoutEffect(() => {
    const element = host.current as HTMLElement;
    const made = new uPlot(optionsFor(latest, element.clientWidth), [[]], element);
    made.over.addEventListener("click", () => {
      if (typeof made.cursor.idx === "number") latest.current.onPick?.(made.cursor.idx);
    });
    const resizes = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: made.height }));
    resizes.observe(element);
    plot.current = made;
    return () => {
      resizes.disconnect();
      made.destroy();
    };
  }, [shape, isDark.value]);
  useLayoutEffect(() => plot.current?.setData([props.x, ...props.series.map(({ values }) => values)]));

  return <div class="chart" role="img" aria-label={props.label} ref={host} />;
}
