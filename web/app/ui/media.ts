import { type ReadonlySignal, signal } from "@preact/signals";

/** Whether a media query, such as "(min-width: 1200px)", holds now. */
export function followMedia(query: string): ReadonlySignal<boolean> {
  const media = matchMedia(query);
  const holds = signal(media.matches);
  media.addEventListener("change", () => (holds.value = media.matches));
  return holds;
}
