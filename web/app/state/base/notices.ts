// Messages that concern the whole page.
import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  kind: "error" | "warning" | "info";
  /** A button, which also dismisses the notice. */
  action?: { label: string; run: () => void } | undefined;
}

export const notices = signal<Notice[]>([]);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function post(notice: Notice): Notice {
  // Two things of one name may be deleted, and each keeps its way back.
  const stays = (other: Notice): boolean => other.text !== notice.text || other.action?.label === "Undo";
  notices.value = [...notices.peek().filter(stays), notice];
  return notice;
}

export function notify(problem: unknown, kind: Notice["kind"] = "error", retry?: () => void): void {
  post({ text: messageOf(problem), kind, action: retry && { label: "Try again", run: retry } });
}

/** Says that something stored was deleted. The offer stands until it is dismissed or the page is left. */
export function offerUndo(text: string, restore: () => void): void {
  post({ text, kind: "info", action: { label: "Undo", run: restore } });
}

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

/** For when the work that they spoke of has left the page. */
export function dismissProblems(): void {
  notices.value = notices.peek().filter(({ action }) => action?.label === "Undo");
}
