// Making a hand-in of the present attempt.
import type { JSX } from "preact";
import type { Assignment } from "../../classroom/assignment.ts";
import { oneLine, writeDocument } from "../../classroom/documents.ts";
import { handInLink, makeHandIn } from "../../classroom/hand-in.ts";
import { Field, Section } from "../ui/index.ts";
import { fileStem } from "./files.ts";
import { rememberName, student } from "./progress.ts";
import { Sendable } from "./sendable.tsx";
import type { Standing } from "./standing.ts";

const formId = "hand-in";

export function showHandIn(): void {
  const form = document.getElementById(formId);
  form?.querySelector("input")?.focus({ preventScroll: true });
  form?.scrollIntoView({ block: "nearest" });
}

/** `standing` is of the very steps in the playground, or nothing. */
export function HandInForm({
  assignment,
  standing,
}: {
  assignment: Assignment;
  standing: Standing | undefined;
}): JSX.Element {
  const { name } = student.value;
  const { attempt, verdict, broken } = standing ?? {};
  const handIn = attempt && verdict && oneLine(name) && makeHandIn(assignment, name, attempt, verdict.cost);
  return (
    <div id={formId} class="hand-in">
      <Section title="Hand in" hint="Nothing is sent for you. Give your teacher the link or the file.">
        <Field label="Your name" value={name} onChange={rememberName} />
        {broken && <p class="hint">Steps that break a rule cannot be handed in.</p>}
        {handIn && (
          <>
            {!verdict.passed && <p class="hint">You can hand this in, though it does not yet meet every goal.</p>}
            <Sendable
              label="Hand-in link"
              fragment={handInLink(handIn)}
              file={{
                name: `${fileStem(name)}.${fileStem(assignment.title)}.hand-in.json`,
                data: writeDocument(handIn),
              }}
            />
          </>
        )}
      </Section>
    </div>
  );
}
