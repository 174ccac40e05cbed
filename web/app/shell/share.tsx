// Taking the work elsewhere: as a link, as Markdown, as an `opt` command or as a file.

import { llvmName, nameOfProgram, type ProblemName, replayDecisions } from "phasewalk";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { words } from "../mlgo/problems.ts";
import { programFor } from "../mlgo/replays.ts";
import {
  choice,
  currentLink,
  decisions,
  last,
  linkFileEnding,
  messageOf,
  openLinkFile,
  type State,
  shown,
  view,
  work,
} from "../state/index.ts";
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
import { LengthNote, longestSafeLink } from "../ui/length-note.tsx";

/** The MLGO problem whose decisions are on the screen, in place of the sequence. */
function shownProblem(): ProblemName | undefined {
  return (Object.keys(words) as ProblemName[]).find((name) => words[name].view === view.value.toLowerCase());
}

function describeState({ session, cost, actions }: State): string {
  const oz = session.baselines.value?.Oz;
  const against = oz === undefined ? "" : `, ${formatAgainst(cost, oz, "-Oz", session.reward.unit)}`;
  return `${formatCount(cost)} ${session.reward.unit} after ${plural(actions.length, "step")}${against}`;
}

async function describeDecisions(problem: ProblemName): Promise<string> {
  const made = decisions[problem].made.peek() ?? [];
  const { cost, defaultCost } = await replayDecisions({ program: await programFor(problem), problem, decisions: made });
  const { title, format } = words[problem];
  const count = plural(made.length, `${title.toLowerCase()} decision`);
  return `${format(cost)} after ${count}, ${formatAgainst(cost, defaultCost, "LLVM's heuristic")}`;
}

function Markdown({ link }: { link: string }): JSX.Element | null {
  const [problem, state] = [shownProblem(), shown.value];
  const played = useAsync(() => problem && describeDecisions(problem), [problem, work.value]);
  const description = problem ? played.value : state && describeState(state);
  if (!state || !description) return null;
  const name = state.session.program.name.replace(/\s+/g, " ").replace(/[!-,/:-@[-`{-~]/g, "\\$&");
  return <Copyable label="Markdown" text={`[${name}: ${description}](${link})`} />;
}

function Links(): JSX.Element {
  let link: string;
  try {
    link = currentLink();
  } catch (error) {
    return <Note kind="error">{messageOf(error)}</Note>;
  }
  const { program, benchmark = "" } = choice.value;
  const save = (): void =>
    saveFile(stemOf(nameOfProgram(program) || benchmark) + linkFileEnding, `${link}\n`, "text/plain");
  return (
    <>
      <LengthNote link={link} actions={<Button onClick={save}>Save as a file</Button>} />
      {link.length <= longestSafeLink && (
        <>
          <Copyable label="Link" text={link} />
          <Markdown link={link} />
          <Copyable label="Embed code" text={embedSnippet(link)} />
        </>
      )}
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
            For {llvmName}
            {state === last.value ? "" : ", as far as the selected step"}.{" "}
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
  // No opt command can spell decisions.
  const state = shownProblem() ? undefined : shown.value;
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
        <Links />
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

/** HTML that shows `link` in a frame. LLVM is fetched only when the reader scrolls near it. */
function embedSnippet(link: string): string {
  const source = link.replace("#v=1", "$&&embed=1").replaceAll("&", "&amp;").replaceAll('"', "%22");
  return `<iframe src="${source}" title="Phasewalk" width="100%" height="520" loading="lazy" style="border:0"></iframe>`;
}
