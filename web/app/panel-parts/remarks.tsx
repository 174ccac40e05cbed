// LLVM's remarks on the selected step, for the views that list them or put them on their lines.
import "./remarks.css";
import { collectRemarks, type Remark } from "phasewalk";
import type { JSX } from "preact";
import { selected, setting, shownBefore, steps } from "../state/index.ts";
import { type Async, formatCount, Icon, useAsync } from "../ui/index.ts";

/** The line that the Lines view has selected, as "file:line". */
export const chosenLine = setting("line", "");

export const remarkKinds = {
  passed: { title: "Done", icon: "check" },
  missed: { title: "Declined", icon: "close" },
  analysis: { title: "Noted", icon: "info" },
} as const;

/** As `chosenLine` spells it. It is empty for a remark that has no line. */
export const lineOf = ({ location }: Remark): string => location.replace(/:\d+$/, "").replace(/.*:0$/, "");

/** `step` is the selected one, unless that is disabled or there is none. */
export function useRemarks(): { step: string | undefined; remarks: Async<Remark[]> } {
  const before = shownBefore.value;
  const { name, disabled } = steps.value[selected.value - 1] ?? {};
  const step = disabled ? undefined : name;
  const remarks = useAsync(
    () =>
      before && step
        ? collectRemarks({ program: before.session.program, before: before.actions, step, lines: true })
        : undefined,
    [before, step],
  );
  return { step, remarks };
}

export function RemarkItem({ remark, onLine }: { remark: Remark; onLine?: (line: string) => void }): JSX.Element {
  const { title, icon } = remarkKinds[remark.kind];
  const line = lineOf(remark);
  return (
    <li class={`remark ${remark.kind}`}>
      <span class="remark-kind">
        <Icon name={icon} />
        {title}
      </span>
      <div>
        <p class="remark-message">{remark.message}</p>
        <p class="hint">
          {[`${remark.pass}: ${remark.name}`, remark.function, remark.block].filter(Boolean).join(" · ")}
          {onLine && line && (
            <>
              {" · "}
              <button type="button" class="link-button" onClick={() => onLine(line)}>
                {line}
              </button>
            </>
          )}
        </p>
      </div>
      {remark.count > 1 && <span class="badge">{formatCount(remark.count)} times</span>}
    </li>
  );
}
