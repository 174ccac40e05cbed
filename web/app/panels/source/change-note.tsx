// Says what the latest drop, paste or removal did to the files, and offers the way back.
import { isProgramFile } from "phasewalk";
import type { JSX } from "preact";
import { fileChange, openFilesInstead, undo, view } from "../../state/index.ts";
import { Button, Note } from "../../ui/index.ts";

const mostNamed = 4;

function sentence(verb: string, names: string[]): string {
  const others = names.length > mostNamed ? ` and ${names.length - mostNamed} more` : "";
  return names.length > 0 ? `${verb} ${names.slice(0, mostNamed).join(", ")}${others}.` : "";
}

export function ChangeNote(): JSX.Element | null {
  if (!fileChange.value) return null;
  const { added = [], replaced = [], removed = [], left, arrived } = fileChange.value;
  const sentences = [
    sentence("Added", added.filter(isProgramFile)),
    sentence(
      "Added for #include, and not compiled:",
      added.filter((name) => !isProgramFile(name)),
    ),
    sentence("Replaced", replaced),
    sentence("Removed", removed),
    left && `This is a new program. ${left} stays in Your programs.`,
  ];
  const actions = (
    <div class="row source-change">
      {arrived && <Button onClick={() => openFilesInstead(arrived)}>Open as a new program</Button>}
      {left ? (
        <Button onClick={() => (view.value = "kept")}>See the list</Button>
      ) : (
        <Button onClick={undo}>Take that back</Button>
      )}
    </div>
  );
  return <Note actions={actions}>{sentences.filter(Boolean).join(" ")}</Note>;
}
