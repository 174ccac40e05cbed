// Shows a scene: drag or arrow keys to pan, wheel or + and − to zoom.
import "./viewer.css";
import { pointer, select } from "d3-selection";
import { type ZoomTransform, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { notify } from "../../state/index.ts";
import { useSize } from "../hooks/use-size.ts";
import { Button, saveFile } from "../index.ts";
import { Drawing, Emphasised, toSvg } from "./drawing.tsx";
import { type Area, type BoxLine, type Emphasis, lineAt, type Scene } from "./scene.ts";

interface ViewerProps {
  scene: Scene;
  title: string;
  /** Such as "7 blocks". */
  summary: string;
  fileName: string;
  /** The box to bring into sight, if the whole scene would be too small to read. */
  focus?: number | undefined;
  /** A new value brings that box into sight again, however small the scene. */
  visit?: number;
  emphasis?: Emphasis | undefined;
  /** A click or a touch has picked a line of a box, or none. */
  onPick?: ((line: BoxLine | undefined) => void) | undefined;
}

/** A scene starts whole if it fits at the first of these scales. If not, a part of it starts at the second. */
const [smallestFit, readableScale] = [0.55, 0.8];
const panKeys: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export function GraphViewer(props: ViewerProps): JSX.Element {
  const { scene, title, summary, fileName, focus = 0, visit = 0, emphasis, onPick } = props;
  const stage = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(stage);
  const [view, setView] = useState<ZoomTransform | undefined>(undefined);
  const zoomer = useMemo(() => zoom<HTMLDivElement, unknown>().on("zoom", (event) => setView(event.transform)), []);
  const target = () => select(stage.current as HTMLDivElement);
  const fitScale = Math.min(1, width / scene.width, height / scene.height);

  /** Centres `area`, or shows its top left if it does not fit, and leaves no needless emptiness in sight. */
  function show(area: Area, scale: number): void {
    const offset = (start: number, size: number, whole: number, room: number): number => {
      if (whole * scale <= room + 1) return (room - whole * scale) / 2;
      const wanted = Math.max(12, (room - size * scale) / 2) - start * scale;
      return Math.min(0, Math.max(room - whole * scale, wanted));
    };
    const [x, y] = [offset(area.x, area.width, scene.width, width), offset(area.y, area.height, scene.height, height)];
    zoomer.transform(target(), zoomIdentity.translate(x, Math.min(y, 8)).scale(scale));
  }
  const showAll = (): void => show({ ...scene, x: 0, y: 0 }, fitScale);
  const zoomBy = (factor: number): void => zoomer.scaleBy(target(), factor);

  /** The view that the viewer last chose by itself. Once the user has left it, a change of size keeps the user's. */
  const chosen = useRef<ZoomTransform | undefined>(undefined);
  useLayoutEffect(() => {
    chosen.current = undefined;
  }, [scene, focus, visit]);
  useLayoutEffect(() => {
    const box = scene.boxes[focus];
    if (!box || !stage.current || width === 0 || height === 0) return;
    target().call(zoomer.scaleExtent([Math.min(0.25, fitScale), 4]));
    if (chosen.current && chosen.current !== zoomTransform(stage.current)) return;
    show(box, visit > 0 ? 1 : fitScale >= smallestFit ? fitScale : readableScale);
    chosen.current = zoomTransform(stage.current);
  }, [scene, focus, visit, width, height]);

  function onKeyDown(event: KeyboardEvent): void {
    const [x, y] = panKeys[event.key] ?? [];
    if (event.ctrlKey || event.metaKey || event.altKey || !view) return;
    if (x !== undefined && y !== undefined) zoomer.translateBy(target(), (80 * x) / view.k, (80 * y) / view.k);
    else if (event.key === "+" || event.key === "=") zoomBy(1.4);
    else if (event.key === "-") zoomBy(1 / 1.4);
    else if (event.key === "0") showAll();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // d3 swallows the click that ends a drag.
  function onClick(event: MouseEvent): void {
    if (view) onPick?.(lineAt(scene, ...view.invert(pointer(event, stage.current))));
  }

  // What is drawn reaches a little beyond the edges, and changes in jumps, so most moves only shift it.
  const grid = 2 ** Math.ceil(Math.log2(100 / (view?.k ?? 1)));
  const [left = 0, top = 0] = (view?.invert([0, 0]) ?? []).map((at) => (Math.floor(at / grid) - 1) * grid);
  const [right = 0, bottom = 0] = (view?.invert([width, height]) ?? []).map((at) => (Math.ceil(at / grid) + 1) * grid);
  const drawing = useMemo(
    () => <Drawing scene={scene} sight={{ x: left, y: top, width: right - left, height: bottom - top }} />,
    [scene, left, top, right, bottom],
  );
  const save = () => toSvg(scene).then((picture) => saveFile(fileName, picture, "image/svg+xml"), notify);

  return (
    <section class="graph-viewer" aria-label={title}>
      <div class="graph-head">
        <h2>{title}</h2>
        <span class="hint spacer">{summary}</span>
        <Button icon="minus" label="Zoom out" onClick={() => zoomBy(1 / 1.4)} />
        <Button icon="plus" label="Zoom in" onClick={() => zoomBy(1.4)} />
        <Button kind="quiet" title="Show the whole graph" onClick={showAll}>
          Fit
        </Button>
        <Button icon="download" label="Save as SVG" onClick={save} />
      </div>
      <div
        class="graph-stage"
        ref={stage}
        role="application"
        aria-label={`${title}: ${summary}. Arrow keys pan, plus and minus zoom, and 0 fits.`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard pans and zooms it.
        tabIndex={0}
        onKeyDown={onKeyDown}
        onClick={onClick}
      >
        {/* biome-ignore lint/a11y/noSvgWithoutTitle: Its holder has the name, and a title would be a tooltip. */}
        <svg>
          {view && (
            <g transform={view.toString()}>
              {drawing}
              {emphasis && <Emphasised scene={scene} emphasis={emphasis} />}
            </g>
          )}
        </svg>
      </div>
    </section>
  );
}
