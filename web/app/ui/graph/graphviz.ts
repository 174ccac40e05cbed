// Graphviz places empty boxes, and never sees a word of the program. Run it in a worker: see worker-client.ts.
import { instance } from "@viz-js/viz";
import { type Arrow, type Box, clip, metrics, type Scene, type Sketch } from "./scene.ts";

interface Placed {
  bb: string;
  objects: { pos: string }[];
  edges?: { id: string; pos: string; lp?: string }[];
}

const pointsPerInch = 72;
const margin = 12;
/** Above this many boxes and arrows, a rougher layout saves most of the time. */
const mostForFineLayout = 700;
const graphviz = instance();

function sizeOf({ title, tag, lines }: Box): { width: number; height: number } {
  const heading = clip(title).length + (tag ? tag.length + 2 : 0);
  const letters = lines.reduce((most, line) => Math.max(most, clip(line.text).length + 2), heading);
  return {
    width: Math.ceil(letters * metrics.letter + 2 * metrics.padding),
    height: metrics.title + (lines.length > 0 ? lines.length * metrics.line + 8 : 0),
  };
}

function toDot({ boxes, arrows }: Sketch): string {
  const rough = boxes.length + arrows.length > mostForFineLayout;
  return [
    `digraph { nodesep=0.25 ranksep=0.32 ${rough ? "nslimit=0.2 nslimit1=1 mclimit=0.1 splines=polyline" : ""}`,
    'node [shape=box fixedsize=true label=""] edge [fontname=Courier fontsize=11 arrowsize=0.7]',
    ...boxes.map(sizeOf).map(({ width, height }, index) => {
      return `${index} [width=${width / pointsPerInch} height=${height / pointsPerInch}]`;
    }),
    ...arrows.map(({ source, target, label, isUpward }, index) => {
      const ends = isUpward ? `${target} -> ${source} [dir=back` : `${source} -> ${target} [`;
      return `${ends} id=${index} label="${"x".repeat(label ? label.length + 1 : 0)}"]`;
    }),
    "}",
  ].join("\n");
}

/** A route is the arrow's tip, as "e,x,y" or "s,x,y", and then the points of a Bézier spline. */
function routeOf(arrow: Arrow, route: number[][]): Omit<Scene["arrows"][number], "labelAt"> {
  const [[tipX = 0, tipY = 0] = [], ...points] = route;
  const [endX = 0, endY = 0] = points.at(arrow.isUpward ? 0 : -1) ?? [];
  const [acrossX, acrossY] = [0.45 * (tipY - endY), 0.45 * (endX - tipX)];
  const [xs, ys] = [route.map(([x = 0]) => x), route.map(([, y = 0]) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return {
    ...arrow,
    ...{ x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y },
    line: `M${points[0]}C${points.slice(1).join(" ")}`,
    head: `M${tipX},${tipY}L${[endX + acrossX, endY + acrossY, endX - acrossX, endY - acrossY].map((n) => n.toFixed(1))}z`,
  };
}

export async function place(sketch: Sketch): Promise<Scene> {
  if (sketch.boxes.length === 0) return { width: 0, height: 0, boxes: [], arrows: [] };
  const placed = JSON.parse((await graphviz).renderString(toDot(sketch), { format: "json0" })) as Placed;
  const [, , width = 0, height = 0] = placed.bb.split(",").map(Number);
  const pointOf = (text = "0,0"): number[] => {
    const [x = 0, y = 0] = text.split(",").slice(-2).map(Number);
    return [x + margin, height - y + margin].map((value) => Math.round(10 * value) / 10);
  };
  return {
    width: width + 2 * margin,
    height: height + 2 * margin,
    boxes: sketch.boxes.map((box, index) => {
      const [x = 0, y = 0] = pointOf(placed.objects[index]?.pos);
      const size = sizeOf(box);
      return { ...box, ...size, x: x - size.width / 2, y: y - size.height / 2 };
    }),
    arrows: (placed.edges ?? []).map(({ id, pos, lp }) => {
      const arrow = sketch.arrows[Number(id)] as Arrow;
      // Graphviz gives no route where it finds none.
      const straight = [arrow.target, arrow.source, arrow.source, arrow.target, arrow.target];
      const route = pos?.split(" ") ?? straight.map((box) => placed.objects[box]?.pos);
      return { ...routeOf(arrow, route.map(pointOf)), labelAt: pointOf(lp) };
    }),
  };
}

/** Makes this worker answer each message with what `draw` makes of it. */
export function answerWith<Request, Answer>(draw: (request: Request) => Promise<Answer>): void {
  self.onmessage = ({ data }: MessageEvent<Request>) =>
    draw(data).then(
      (answer) => postMessage({ answer }),
      (error: Error) => postMessage({ error: error.message }),
    );
}
