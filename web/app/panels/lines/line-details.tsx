// What became of the selected line: each pass that did something to its code, and LLVM's remarks on it.
import { batch } from "@preact/signals";
import { type LineEvent, type Remark, traceLine, wordsIn } from "phasewalk";
import type { JSX } from "preact";
import { RemarkItem } from "../../panel-parts/remarks.tsx";
import { applyFlags } from "../../programs/clang-flags.ts";
import { changeSetting, choice, isIr, last, positionAfter, select, setSequence, view } from "../../state/index.ts";
import { Await, Button, plural, useAsync } from "../../ui/index.ts";

const mostListed = 200;

function describe({ kind, before, after }: LineEvent): string {
  if (kind === "deleted") {
    if (after > 0) return `deleted ${before - after} of its ${before} instructions`;
    return before === 1 ? "deleted its last instruction" : `deleted all its ${before} instructions`;
  }
  return `${kind} its code${before === after ? "" : `, from ${before} to ${plural(after, "instruction")}`}`;
}

function openDiff({ step, run }: LineEvent): void {
  batch(() => {
    select(positionAfter(step));
    changeSetting("pipeline", "step");
    changeSetting("stage", undefined);
    changeSetting("pass", String(run + 1));
    view.value = "pipelines";
  });
}

export function TryLevels(): JSX.Element {
  return (
    <div class="row">
      {["O2", "Oz"].map((level) => (
        <Button key={level} onClick={() => setSequence([`clang<${level}>`])}>
          Try -{level}
        </Button>
      ))}
    </div>
  );
}

function History({ file, line }: { file: string; line: number }): JSX.Element {
  const end = last.value;
  const events = useAsync(
    () => end && traceLine({ program: end.session.program, actions: end.actions, file, line }),
    [end, file, line],
  );
  if (end?.actions.length === 0) {
    return (
      <>
        <p class="hint">Add passes, and those that change this line's code are listed here.</p>
        <TryLevels />
      </>
    );
  }
  return (
    <Await result={events} label="Following the line through each pass…">
      {(all) =>
        all.length === 0 ? (
          <p class="hint">No step does anything to this line's code.</p>
        ) : (
          <ol class="line-history" aria-label="The line's history">
            {all.slice(0, mostListed).map((event) => (
              <li key={`${event.step} ${event.run}`}>
                <button type="button" class="link-button mono" title="Show this change" onClick={() => openDiff(event)}>
                  {event.pass}
                </button>{" "}
                <span class={event.after === 0 ? "bad" : undefined}>{describe(event)}</span>{" "}
                <span class="hint">
                  (step {positionAfter(event.step)}
                  {event.functions && `, in ${event.functions}`})
                </span>
              </li>
            ))}
            {all.length > mostListed && <li class="hint">and {plural(all.length - mostListed, "more change")}</li>}
          </ol>
        )
      }
    </Await>
  );
}

/** Clang adds this advice to the remark, and LLVM alone does not. */
function FastMath(): JSX.Element {
  return (
    <p class="hint">
      Adding the numbers in another order could round them differently. If that is fine, the flag -ffast-math allows it.{" "}
      <button
        type="button"
        class="link-button"
        onClick={() => applyFlags(`${wordsIn(choice.peek().flags)} -ffast-math`)}
      >
        Add -ffast-math
      </button>
    </p>
  );
}

interface DetailsProps {
  file: string;
  line: number;
  /** Such as "3 rows of IR, 2 of assembly, 7 bytes". */
  summary: string;
  /** The selected step, and its remarks on this line. */
  step: string | undefined;
  remarks: Remark[];
}

export function LineDetails({ file, line, summary, step, remarks }: DetailsProps): JSX.Element {
  return (
    <>
      <h3>
        Line {line} <span class="hint">{summary}</span>
      </h3>
      {!isIr.value && remarks.some(({ name }) => name === "CantReorderFPOps") && <FastMath />}
      <History file={file} line={line} />
      {remarks.length > 0 && (
        <>
          <h3>What LLVM says in {step}</h3>
          <ul class="remarks" aria-label="Remarks on the line">
            {remarks.slice(0, mostListed).map((remark, index) => (
              <RemarkItem key={index} remark={remark} />
            ))}
          </ul>
        </>
      )}
    </>
  );
}
