// Taking the work elsewhere: as a link, as Markdown, as an `opt` command or as a file.
import { nameOfProgram } from "phasewalk";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { embedSnippet } from "../embed/index.tsx";
import { choice, currentLink, last, linkFileEnding, messageOf, openLinkFile, type State } from "../state/index.ts";
import {
  Await,
  Button,
  Copyable,
  FileButton,
  formatAgainst,
  formatCount,
  Note,
  plural,
  saveFile,
  stemOf,
  useAsync,
} from "../ui/index.ts";

/** Chat programs, mail and issue trackers start to cut text off at about this length. */
export const longestSafeLink = 8000;

function asMarkdown({ session, cost, actions }: State, link: string): string {
  const name = session.program.name.replace(/\s+/g, " ").replace(/[!-,/:-@[-`{-~]/g, "\\$&");
  const oz = session.baselines.value?.Oz;
  const against = oz === undefined ? "" : `, ${formatAgainst(cost, oz, "-Oz")}`;
  return `[${name}: ${formatCount(cost)} ${session.reward.unit} after ${plural(actions.length, "step")}${against}](${link})`;
}

function Links({ state }: { state: State | undefined }): JSX.Element {
  let link: string;
  try {
    link = currentLink();
  } catch (error) {
    return <Note kind="error">{messageOf(error)}</Note>;
  }
  const { program, benchmark = "" } = choice.value;
  const save = (): void =>
    saveFile(stemOf(nameOfProgram(program) || benchmark) + linkFileEnding, `${link}\n`, "text/plain");
  if (link.length > longestSafeLink) {
    return (
      <Note actions={<Button onClick={save}>Save as a file</Button>}>
        The link has {formatCount(link.length)} characters, too many to paste safely. Send a file instead.
      </Note>
    );
  }
  return (
    <>
      <Copyable label="Link" text={link} />
      {state && <Copyable label="Markdown" text={asMarkdown(state, link)} />}
      <Copyable label="Embed code" text={embedSnippet(link)} />
    </>
  );
}

function Command({ state }: { state: State }): JSX.Element {
  const { program } = state.session;
  const file = nameOfProgram(program.choice.program);
  const startsFromOwnFile = !program.differsFromInput && /\.(ll|bc)$/i.test(file);
  const input = startsFromOwnFile ? file : `${stemOf(program.name)}.prepared.bc`;
  const line = useAsync(() => state.env.export(input), [state]);
  return (
    <Await result={line} label="Checking the command…">
      {({ command, verified }) => (
        <div class="field">
          <Copyable label="opt command" text={command} />
          <p class="hint">
            For LLVM 19.{" "}
            {!startsFromOwnFile && (
              <button type="button" class="link-button" onClick={() => saveFile(input, program.bitcode)}>
                Download {input}
              </button>
            )}
          </p>
          {!verified && <Note kind="warning">A replay of this line gave other code: a pass is not deterministic.</Note>}
        </div>
      )}
    </Await>
  );
}

export function Share({ onClose }: { onClose: () => void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  const openPicked = ([file]: [File, ...File[]]): void => {
    void openLinkFile(file);
    close();
  };
  const state = last.value;
  return (
    <dialog class="dialog" aria-label="Share" ref={dialog} onClose={onClose} closedby="any">
      <div class="stack">
        <div class="section-head">
          <div>
            <h2>Share</h2>
            <p class="hint">A link holds the program, the steps and the view. No server sees it.</p>
          </div>
          <Button icon="close" label="Close" onClick={close} />
        </div>
        <Links state={state} />
        {state && <Command state={state} />}
        <div>
          <FileButton kind="quiet" accept={linkFileEnding} onFiles={openPicked}>
            Open a {linkFileEnding} file
          </FileButton>
        </div>
      </div>
    </dialog>
  );
}
