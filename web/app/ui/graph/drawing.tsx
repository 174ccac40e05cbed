// A scene as SVG. Its colours are plain attributes, so a saved picture needs no style sheet.
import { computed } from "@preact/signals";
import { type JSX, render } from "preact";
import { colorOf } from "../theme.ts";
import { type Area, type Box, clip, type Emphasis, metrics, overlaps, type Scene } from "./scene.ts";

const palette = computed(() => {
  const tone = (name: string): string[] => [colorOf(`--${name}`), colorOf(`--${name}-soft`)];
  return {
    text: colorOf("--text"),
    muted: colorOf("--text-muted"),
    surface: colorOf("--surface"),
    font: colorOf("--mono"),
    /** A border, and a fill. */
    tones: {
      plain: [colorOf("--line-strong"), colorOf("--sunken")],
      good: tone("good"),
      bad: tone("bad"),
      warning: tone("warning"),
      accent: tone("accent"),
    },
    arrows: { solid: colorOf("--text-muted"), dashed: colorOf("--series-1"), dotted: colorOf("--series-2") },
  };
});

const dashes = { solid: undefined, dashed: "6 3", dotted: "2 3" };
const { padding, title: titleHeight, line: lineHeight } = metrics;

/** XML has no way to write control characters. */
const printable = (text: string): string => text.replace(/\p{Control}/gu, "�");

function Lines({ box, sight }: { box: Box & Area; sight: Area }): JSX.Element[] {
  const top = box.y + titleHeight + 4;
  const first = Math.max(0, Math.floor((sight.y - top) / lineHeight));
  const end = Math.max(0, Math.floor((sight.y + sight.height - top) / lineHeight));
  return box.lines.slice(first, end).map(({ text, mark }, offset) => {
    const y = top + (first + offset) * lineHeight;
    const fill = palette.value.tones[mark === "+" ? "good" : "bad"][1];
    // SVG shows a run of spaces as one.
    const shown = `${mark || "\u00a0"} ${clip(text)}`.replace(/ +/g, " ");
    // The width is set, since some browsers round each letter's up to a whole pixel, and the line would overrun its box.
    return (
      <g key={y}>
        {mark && <rect x={box.x + 1} y={y} width={box.width - 2} height={lineHeight} fill={fill} />}
        <text x={box.x + padding} y={y + 11} textLength={shown.length * metrics.letter} lengthAdjust="spacingAndGlyphs">
          {shown}
          {text.length > metrics.longestLine && <title>{text}</title>}
        </text>
      </g>
    );
  });
}

function Frame({ box }: { box: Box & Area }): JSX.Element {
  const { x, y, width, height, tone, shape } = box;
  const [stroke, fill] = palette.value.tones[tone];
  const rx = shape === "round" ? titleHeight / 2 : 4;
  return (
    <g class="box">
      {box.tooltip && <title>{printable(box.tooltip)}</title>}
      <rect {...{ x, y, width, height, rx }} fill={palette.value.surface} />
      <rect {...{ x, y, width, rx, fill }} height={titleHeight} />
      <rect
        {...{ x, y, width, height, rx, stroke }}
        fill="none"
        stroke-dasharray={shape === "dashed" ? "4 2" : undefined}
      />
      <text x={x + padding} y={y + 16} font-weight={box.lines.length > 0 ? 600 : undefined}>
        {printable(clip(box.title))}
      </text>
      {box.tag && (
        <text
          x={x + width - padding}
          y={y + 16}
          text-anchor="end"
          fill={tone === "plain" ? palette.value.muted : stroke}
        >
          {box.tag}
        </text>
      )}
    </g>
  );
}

/** Arrows of one style share a path, so thousands cost no more elements than one. */
function Arrows({ arrows }: Pick<Scene, "arrows">): JSX.Element[] {
  return (["solid", "dashed", "dotted"] as const).map((style) => {
    const alike = arrows.filter((arrow) => arrow.style === style);
    const color = palette.value.arrows[style];
    return (
      <g key={style} class="arrows">
        <path d={alike.map(({ line }) => line).join("")} fill="none" stroke={color} stroke-dasharray={dashes[style]} />
        <path d={alike.map(({ head }) => head).join("")} fill={color} />
      </g>
    );
  });
}

function Labels({ arrows }: Pick<Scene, "arrows">): JSX.Element {
  return (
    <g fill={palette.value.muted} text-anchor="middle">
      {arrows.map(({ label, labelAt: [x, y = 0] }, index) =>
        label ? (
          <text key={index} x={x} y={y + 4}>
            {label}
          </text>
        ) : null,
      )}
    </g>
  );
}

/** From afar, boxes are blots and arrows are hairs. */
function Outline({ boxes, arrows }: Pick<Scene, "boxes" | "arrows">): JSX.Element {
  const hairline = { "vector-effect": "non-scaling-stroke" };
  return (
    <g>
      <path
        d={arrows.map(({ line }) => line).join("")}
        fill="none"
        stroke={palette.value.muted}
        opacity={0.6}
        {...hairline}
      />
      {Object.entries(palette.value.tones).map(([tone, [stroke, fill]]) => {
        const alike = boxes.filter((box) => box.tone === tone);
        const d = alike.map(({ x, y, width, height }) => `M${x},${y}h${width}v${height}h${-width}z`).join("");
        return <path key={tone} {...{ d, stroke, fill, ...hairline }} stroke-width={tone === "plain" ? 1 : 2} />;
      })}
    </g>
  );
}

const typeface = (): Record<string, string | number> => ({
  fill: palette.value.text,
  "font-family": palette.value.font,
  "font-size": metrics.fontSize,
});

/** More than these in sight would be too small to read, and too slow to draw. */
const mostBoxes = 250;
const mostLines = 700;

/** The part of the scene that is in `sight`. */
export function Drawing({ scene, sight }: { scene: Scene; sight: Area }): JSX.Element {
  const boxes = scene.boxes.filter((box) => overlaps(box, sight));
  const arrows = scene.arrows.filter((arrow) => overlaps(arrow, sight));
  if (boxes.length > mostBoxes) return <Outline boxes={boxes} arrows={arrows} />;
  const lines = boxes.reduce((sum, box) => sum + Math.min(box.lines.length, sight.height / lineHeight), 0);
  const labelled = arrows.filter(
    ({ label, labelAt: [x = 0, y = 0] }) => label && overlaps({ x, y, width: 0, height: 0 }, sight),
  );
  return (
    <g {...typeface()}>
      <Arrows arrows={arrows} />
      <Labels arrows={labelled.length > mostLines ? [] : labelled} />
      {boxes.map((box) => (
        <g key={`${box.x},${box.y}`}>
          <Frame box={box} />
          {lines <= mostLines && <Lines box={box} sight={sight} />}
        </g>
      ))}
    </g>
  );
}

/** Frames around the emphasised lines, to lie over the drawing. */
export function Emphasised({
  scene,
  emphasis: { picked, related },
}: {
  scene: Scene;
  emphasis: Emphasis;
}): JSX.Element {
  const frame = ({ box, line }: Emphasis["picked"]): string => {
    const { x = 0, y = 0, width = 0 } = scene.boxes[box] ?? {};
    return `M${x + 2},${y + titleHeight + 4 + line * lineHeight}h${width - 4}v${lineHeight}h${4 - width}z`;
  };
  const [accent, warning] = [palette.value.tones.accent[0], palette.value.tones.warning[0]];
  return (
    <g fill-opacity={0.14}>
      <path class="related" d={related.map(frame).join("")} fill={warning} stroke={warning} stroke-dasharray="3 2" />
      <path d={frame(picked)} fill={accent} stroke={accent} stroke-width={1.5} />
    </g>
  );
}

const linesAtATime = 300;

/** The whole scene as a file. It is drawn a little at a time, so that the page stays responsive. */
export async function toSvg(scene: Scene): Promise<Blob> {
  const parts: string[] = [];
  let rested = performance.now();
  async function add(content: JSX.Element): Promise<void> {
    const host = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    render(<g {...typeface()}>{content}</g>, host);
    parts.push(new XMLSerializer().serializeToString(host.firstChild as Node));
    render(null, host);
    if (performance.now() - rested < 15) return;
    await new Promise((resolve) => setTimeout(resolve));
    rested = performance.now();
  }
  const { width, height } = scene;
  await add(<rect width={width} height={height} fill={palette.value.surface} />);
  for (const Layer of [Arrows, Labels]) {
    for (let at = 0; at < scene.arrows.length; at += linesAtATime) {
      await add(<Layer arrows={scene.arrows.slice(at, at + linesAtATime)} />);
    }
  }
  for (const box of scene.boxes) {
    await add(<Frame box={box} />);
    for (let at = 0; at < box.lines.length; at += linesAtATime) {
      // Half a line in, so that no rounding draws a line twice or not at all.
      const y = box.y + titleHeight + 4 + (at + 0.5) * lineHeight;
      await add(<Lines box={box} sight={{ ...box, y, height: linesAtATime * lineHeight }} />);
    }
  }
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  return new Blob([`<svg xmlns="http://www.w3.org/2000/svg" ${size}>\n`, parts.join("\n"), "\n</svg>\n"]);
}
