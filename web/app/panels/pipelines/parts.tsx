// The list of passes and the diff under it, for the optimizer and the back end alike.
import type { ComponentChildren, JSX } from "preact";
import { DiffView } from "../../diff/diff-view.tsx";
import type { DiffLanguage } from "../../diff/index.ts";
import { setting } from "../../state/index.ts";
import { Delta, Empty, formatCount, plural } from "../../ui/index.ts";

/** Counted from 1, among all the runs. */
export const chosenRun = setting("pass", "");

export interface RowProps {
  number: number;
  name: string;
  detail?: string;
  /** In instructions. Undefined if the code stayed the same. */
  change: number | undefined;
  instructions: number | undefined;
  spills?: number;
}

export function Row({ number, name, detail, change, instructions, spills = 0 }: RowProps): JSX.Element {
  return (
    <>
      <span class="run-number">{number}</span>
      <span class="run-name" title={`${name} ${detail ?? ""}`}>
        <span class={change === undefined ? "mono muted" : "mono"}>{name}</span> <span class="muted">{detail}</span>
      </span>
      {spills > 0 && <span class="badge">adds {plural(spills, "spill")}</span>}
      {change !== undefined && <Delta change={change} />}
      <span class="run-total">{instructions === undefined ? "" : formatCount(instructions)}</span>
    </>
  );
}

export function Column({
  title,
  hint,
  children,
}: {
  title: string;
  hint: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="run-column">
      <p class="run-head">
        <b>{title}</b> <span class="hint">{hint}</span>
      </p>
      {children}
    </div>
  );
}

interface ChangeProps {
  title: string;
  code: { before: string; after: string } | undefined;
  language?: DiffLanguage;
}

export function Change({ title, code, language = "ir" }: ChangeProps): JSX.Element {
  if (!code || code.before === code.after) return <Empty title={`${title} changed nothing`} />;
  return <DiffView label={title} language={language} before={code.before} after={code.after} />;
}
