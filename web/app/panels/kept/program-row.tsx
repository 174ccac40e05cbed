import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import {
  deleteProgram,
  exportProgram,
  type KeptProgram,
  openKey,
  openProgram,
  renameProgram,
  view,
} from "../../state/index.ts";
import { Button, formatTime, plural } from "../../ui/index.ts";
import { RowTools } from "./rows.tsx";

/** Enter, or leaving the field, renames. Escape does not. */
function NameField({ program, onEnd }: { program: KeptProgram; onEnd: () => void }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.select(), []);
  function onKeyDown(event: KeyboardEvent): void {
    const input = event.currentTarget as HTMLInputElement;
    if (event.key === "Escape") input.value = program.name;
    else if (event.key !== "Enter") return;
    event.preventDefault();
    input.closest("li")?.querySelector("button")?.focus();
  }
  return (
    <input
      ref={field}
      type="text"
      aria-label="Program's name"
      maxLength={200}
      defaultValue={program.name}
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget: { value } }) => {
        if (value !== program.name) renameProgram(program, value);
        onEnd();
      }}
    />
  );
}

export function ProgramRow({ item: program }: { item: KeptProgram }): JSX.Element {
  const [isRenaming, setRenaming] = useState(false);
  const { key, name, files, bytes, steps, time, excerpt } = program;
  const open = async (): Promise<void> => {
    if (await openProgram(program)) view.value = "source";
  };
  return (
    <li>
      <div class="kept-about">
        <p>
          {isRenaming ? (
            <NameField program={program} onEnd={() => setRenaming(false)} />
          ) : (
            <button type="button" class="link-button" title="Open it" onClick={open}>
              {name}
            </button>
          )}{" "}
          {key === openKey.value && <span class="badge">open</span>}
        </p>
        <p class="hint">
          {[plural(files, "file"), plural(bytes, "byte"), plural(steps.length, "step"), formatTime(time)].join(" · ")}
        </p>
        {excerpt && <p class="hint mono">{excerpt}</p>}
      </div>
      <Button icon="edit" label={`Rename ${name}`} onClick={() => setRenaming(true)} />
      <RowTools name={name} asFile={() => exportProgram(program)} remove={() => deleteProgram(program)} />
    </li>
  );
}
