// What became of the source: under the editor.
import { type Diagnostic, HeldError } from "phasewalk";
import type { JSX } from "preact";
import { AllowRunning } from "../../programs/allow-running.tsx";
import { LoadErrorText } from "../../programs/load-error.tsx";
import { choice, editedChoice, loadError, loadFailure, retryLoading, session } from "../../state/index.ts";
import { Button, Note, plural } from "../../ui/index.ts";

interface ReportProps {
  diagnostics: Diagnostic[];
  files: string[];
  onPick: (diagnostic: Diagnostic) => void;
}

const mostListed = 50;

export function Report({ diagnostics, files, onPick }: ReportProps): JSX.Element {
  const program = session.value?.program;
  const error = loadError.value;
  const isSettled = editedChoice.value === choice.value && (program || error);
  const list = (
    <ul aria-label="Diagnostics">
      {diagnostics.slice(0, mostListed).map((diagnostic, index) => {
        const { file, line, column, severity, message } = diagnostic;
        const place = `${file}:${line}:${column}`;
        return (
          <li key={`${index} ${place}`} class="mono">
            {files.includes(file) ? (
              <button type="button" class="link-button" onClick={() => onPick({ ...diagnostic })}>
                {place}
              </button>
            ) : (
              place
            )}{" "}
            {severity}: {message}
          </li>
        );
      })}
    </ul>
  );
  return (
    <section class="source-report" aria-label="Compiler's report">
      {error ? (
        <Note
          kind="error"
          actions={
            loadFailure.value instanceof HeldError ? (
              <AllowRunning />
            ) : (
              diagnostics.length === 0 && <Button onClick={retryLoading}>Try again</Button>
            )
          }
        >
          {diagnostics.length > 0 ? list : <LoadErrorText />}
        </Note>
      ) : (
        diagnostics.length > 0 && <Note kind="warning">{list}</Note>
      )}
      {program?.notes.map((note) => (
        <Note key={note}>{note}</Note>
      ))}
      <p class="hint" role="status">
        {!isSettled && "Compiling…"}
        {isSettled && error && "The sequence is kept, and is replayed once the program loads."}
        {isSettled &&
          program &&
          `${plural(program.instructions, "instruction")} for ${program.triple || "no target"}. ` +
            "Edit here, or paste or drop C, C++ or IR anywhere on the page. Nothing leaves your machine."}
      </p>
    </section>
  );
}
