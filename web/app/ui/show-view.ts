import { view } from "../state/index.ts";

/** For what opens a view from outside its tabs. On a phone the views lie below the screen, so the page scrolls to them. */
export function showView(id: string): void {
  view.value = id;
  requestAnimationFrame(() => document.querySelector(".views")?.scrollIntoView({ block: "nearest" }));
}
