// A part of the page whose code is downloaded when it is first shown.
import type { ComponentChildren } from "preact";
import { notify } from "../state/index.ts";
import { useAsync } from "./hooks/use-async.ts";
import { Failure, Loading } from "./status.tsx";

const message =
  "A part of the page could not be downloaded. Check your connection. Trying again reloads, and keeps your work.";

/** A browser may remember an import that failed, and a bundler a style sheet, for as long as the page lasts. */
const reload = (): void => location.reload();

/** For an import that a click or a dropped file began. */
export const notifyOfImport = (): void => notify(message, "error", reload);

interface LazyProps<Code> {
  load: () => Promise<Code>;
  /** The code loads meanwhile, but this is shown in its place. */
  instead?: ComponentChildren;
  children: (code: Code) => ComponentChildren;
}

export function Lazy<Code>({ load, instead, children }: LazyProps<Code>): ComponentChildren {
  const code = useAsync(load, [load]);
  if (instead) return instead;
  if (code.status === "pending") return <Loading label="Loading…" />;
  return code.status === "failed" ? <Failure error={message} retry={reload} /> : children(code.value);
}
