import type { JSX } from "preact";

const counts = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });

export function formatCount(count: number): string {
  return counts.format(count);
}

/** With its sign, and a true minus. */
export function formatChange(change: number, digits?: number): string {
  const size = digits === undefined ? formatCount(Math.abs(change)) : Math.abs(change).toFixed(digits);
  return `${change < 0 ? "−" : change > 0 ? "+" : ""}${size}`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.replace(/^./, (letter) => letter.toUpperCase());
}

/** For the units that measure no size: the words for a lower cost and for a higher one. */
const comparatives: Record<string, string[]> = {
  "instructions executed": ["fewer", "more"],
  seconds: ["less", "more"],
};

/** Such as "8.2% smaller than -Oz". */
export function formatAgainst(cost: number, baseline: number, name: string, unit = "bytes"): string {
  if (cost === baseline) return `the same as ${name}`;
  const share = (100 * Math.abs(cost - baseline)) / baseline;
  const size =
    baseline === 0 ? formatCount(cost) : share < 0.05 ? "under 0.1%" : `${share.toFixed(share < 100 ? 1 : 0)}%`;
  const [lower, higher] = comparatives[unit] ?? ["smaller", "larger"];
  return `${size} ${cost < baseline ? lower : higher} than ${name}`;
}

/** A change in cost, where less is better. */
export function Delta({ change }: { change: number }): JSX.Element {
  return (
    <span class={`delta ${change < 0 ? "good" : change > 0 ? "bad" : "muted"}`}>
      {change === 0 ? "±0" : formatChange(change)}
    </span>
  );
}

/** A time in milliseconds since 1970, as the reader's own clock and calendar show it. */
export function formatTime(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
