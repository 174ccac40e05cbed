// A graph on its way to the screen: a Sketch says what to draw, and a Scene adds where.

export type Tone = "plain" | "good" | "bad" | "warning" | "accent";

export interface Box {
  title: string;
  /** A word at the right of the title, which says what the tone does. */
  tag: string;
  tone: Tone;
  shape: "square" | "round" | "dashed";
  lines: { text: string; mark: "" | "+" | "−" }[];
  /** Shown on hovering. */
  tooltip: string;
}

export interface Arrow {
  source: number;
  target: number;
  label: string;
  style: "solid" | "dashed" | "dotted";
  /** It should point up, as the edge that closes a loop does. */
  isUpward: boolean;
}

export interface Sketch {
  boxes: Box[];
  arrows: Arrow[];
}

/** A line of a box, by their indices. */
export interface BoxLine {
  box: number;
  line: number;
}

/** A line that the user has picked, and the lines that have to do with it. */
export interface Emphasis {
  picked: BoxLine;
  related: BoxLine[];
}

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Scene {
  width: number;
  height: number;
  boxes: (Box & Area)[];
  /** `line` and `head` are SVG path data. */
  arrows: (Arrow & Area & { line: string; head: string; labelAt: number[] })[];
}

/** Text is monospaced, so a box can be sized without a page to measure it in. */
export const metrics = { fontSize: 11, letter: 6.65, line: 15, title: 24, padding: 9, longestLine: 72 };

export function clip(text: string, most = metrics.longestLine): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/\p{Surrogate}$/u, "")}…` : text;
}

/** The line that is at this point of the scene, if any. */
export function lineAt({ boxes }: Scene, x: number, y: number): BoxLine | undefined {
  const box = boxes.findIndex((each) => overlaps(each, { x, y, width: 0, height: 0 }));
  const line = Math.floor((y - (boxes[box]?.y ?? 0) - metrics.title - 4) / metrics.line);
  return boxes[box]?.lines[line] && { box, line };
}

export function overlaps(a: Area, b: Area): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}
