// Making a hand-in of the present attempt.
import type { JSX } from "preact";
import { oneLine, writeDocument } from "../../../classroom/documents.ts";
import { handInLink, makeHandIn } from "../../../classroom/hand-in.ts";
import { beatsAttempt } from "../../../classroom/progress.ts";
import { Button, Field, Note, Section } from "../../ui/index.ts";
import { fileStem } from "../common/files.ts";
import { progressOf, rememberName, student } from "../common/progress.ts";
import { Sendable } from "../common/sendable.tsx";
import type { Task } from "../common/tasks.ts";
import { takeAttempt } from "./attempts.ts";
import type { Standing } from "./standing.ts";

const formId = "hand-in";

export function showHandIn(): void {
  const form = document.getElementById(formId);
  form?.querySelector("input")?.focus({ preventScroll: true });
  form?.scrollIntoView({ block: "nearest" });
}

/** `standing` is of the very steps in the playground, or nothing. */
export function HandInForm({ task, standing }: { task: Task; standing: Standing | undefined }): JSX.Element {
  const { assignment } = task;
  const { name } = student.value;
  const { best } = progressOf(task.key);
  const { attempt, verdict, broken } = standing ?? {};
  const handIn = attempt && verdict && oneLine(name) && makeHandIn(assignment, name, attempt, verdict.cost);
  return (
    <div id={formId} class="hand-in">
      <Section title="Hand in" hint="Nothing is sent for you. Give your teacher the link or the file.">
        <Field label="Your name" value={name} onChange={rememberName} />
        {!standing && <p class="hint">The link appears once the page has checked your work.</p>}
        {broken && <p class="hint">Steps that break a rule cannot be handed in.</p>}
        {best && attempt && verdict && beatsAttempt(best, attempt, verdict) && (
          <Note actions={<Button onClick={() => takeAttempt(task, best)}>Open it</Button>}>
            Your best attempt would rank higher than this one.
          </Note>
        )}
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
