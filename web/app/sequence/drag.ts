// Reordering steps with a mouse, a pen or a finger.
import { signal } from "@preact/signals";
import { moveStep } from "../state/index.ts";

/** The indices of the step that is held, and of the one whose place it would take. */
export const drag = signal<{ from: number; to: number } | undefined>(undefined);

const slackPixels = 5;
const edgePixels = 24;

export function beginDrag(down: PointerEvent, from: number): void {
  const list = (down.currentTarget as HTMLElement).closest("ol") as HTMLElement;
  // Elsewhere on the row, a finger scrolls.
  if (down.button !== 0 || (down.pointerType === "touch" && !(down.target as Element).closest(".step-number"))) return;
  const over = new AbortController();
  const { signal } = over;
  let y = down.clientY;

  const follow = (): void => {
    if (signal.aborted) return;
    requestAnimationFrame(follow);
    if (!drag.peek()) return;
    const { top, bottom } = list.getBoundingClientRect();
    list.scrollTop += (Math.min(0, y - top - edgePixels) + Math.max(0, y - bottom + edgePixels)) / 4;
    aim();
  };
  const aim = (): void => {
    const rows = [...list.querySelectorAll<HTMLElement>("[data-index]")];
    const row = rows.find((candidate) => y < candidate.getBoundingClientRect().bottom) ?? rows.at(-1);
    const to = Number(row?.dataset.index);
    if (drag.peek()?.to !== to) drag.value = { from, to };
  };
  const end = (isDropped: boolean): void => {
    const to = drag.peek()?.to;
    over.abort();
    drag.value = undefined;
    if (isDropped && to !== undefined) moveStep(from, to);
  };
  const onMove = ({ clientY }: PointerEvent): void => {
    y = clientY;
    if (drag.peek() || Math.abs(y - down.clientY) > slackPixels) aim();
  };

  addEventListener("pointermove", onMove, { signal });
  addEventListener("pointerup", () => end(true), { signal });
  addEventListener("pointercancel", () => end(false), { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && end(false), { signal });
  follow();
}
