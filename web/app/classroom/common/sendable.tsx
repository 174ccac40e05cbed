import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Assignment, assignmentLink } from "../../../classroom/assignment.ts";
import type { SavedFile } from "../../state/index.ts";
import { Button, Copyable, saveFile } from "../../ui/index.ts";
import { LengthNote, longestSafeLink } from "../../ui/length-note.tsx";
import { assignmentFile } from "./files.ts";

interface SendableProps {
  label: string;
  fragment: string;
  file: SavedFile;
}

/** An assignment or a hand-in, as a link to copy and a file to save. */
export function Sendable({ label, fragment, file }: SendableProps): JSX.Element {
  const link = location.href.replace(/#.*/s, "") + fragment;
  return (
    <>
      <LengthNote link={link} />
      {link.length <= longestSafeLink && <Copyable label={label} text={link} />}
      <div>
        <Button icon="download" onClick={() => saveFile(file.name, file.data, "application/json")}>
          Save as a file
        </Button>
      </div>
    </>
  );
}

export function SendableAssignment({ assignment }: { assignment: Assignment }): JSX.Element {
  const sendable = useMemo(
    () => ({ fragment: assignmentLink(assignment), file: assignmentFile(assignment) }),
    [assignment],
  );
  return <Sendable label="Assignment link" {...sendable} />;
}
