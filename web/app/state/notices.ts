// Messages that concern the whole page.
import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  kind: "error" | "warning";
  retry?: (() => void) | undefined;
}

export const notices = signal<Notice[]>([]);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function notify(problem: unknown, kind: Notice["kind"] = "error", retry?: () => void): void {
  const text = messageOf(problem);
  notices.value = [...notices.peek().filter((notice) => notice.text !== text), { text, kind, retry }];
}

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}
