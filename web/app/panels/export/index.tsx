// The selected state as a file, and as the commands that make it natively.
import { emitFile, type FileFormat, fileFormats, llvmName, nativeCommands, type StateChoice } from "phasewalk";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Flags } from "../../searching/take-home.tsx";
import { messageOf, type State, shown } from "../../state/index.ts";
import { Await, Button, Copyable, Loading, Note, Panel, plural, Section, saveFile, useAsync } from "../../ui/index.ts";

function choiceOf({ session, actions }: State): StateChoice {
  return { program: session.program, actions };
}

function Downloads({ state }: { state: State }): JSX.Element {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const save = async (format: FileFormat): Promise<void> => {
    setProblem("");
    setBusy(true);
    await emitFile({ ...choiceOf(state), format }).then(
      ({ name, data }) => saveFile(name, data),
      (error: unknown) => setProblem(messageOf(error)),
    );
    setBusy(false);
  };
  return (
    <Section title="Download" hint={`The program after ${plural(state.actions.length, "step")}.`}>
      <div class="row">
        {fileFormats.map(({ name, description }) => (
          <Button key={name} icon="download" onClick={() => void (busy || save(name))}>
            {description} (.{name})
          </Button>
        ))}
        {busy && <span class="spinner" role="status" aria-label="Making the file" />}
      </div>
      {problem && <Note kind="error">{problem}</Note>}
    </Section>
  );
}

function Commands({ state }: { state: State }): JSX.Element {
  const { program } = state.session;
  const commands = useAsync(() => nativeCommands(choiceOf(state)), [state]);
  return (
    <Section
      title="In a native build"
      hint={`With ${llvmName}, these commands give exactly this IR and this object file.`}
    >
      <Await result={commands} label="Checking the commands…">
        {({ input, clang, opt, llc, link, flags, verified }) => (
          <div class="stack">
            {flags && <Flags flags={flags} />}
            {input !== program.name && (
              <div class="row">
                <Button icon="download" onClick={() => saveFile(input, program.bitcode)}>
                  {input}
                </Button>
                <span class="hint">The module that opt starts from.</span>
              </div>
            )}
            <Copyable label="opt command" text={opt} />
            <Copyable label="llc command" text={llc} />
            {!verified && <Note kind="warning">A replay of the opt line gave other code.</Note>}
            {link && <Copyable label="Link command, given a WASI sysroot" text={link} />}
            {clang.length > 0 && (
              <div class="field">
                <Copyable label="clang command" text={clang.join(" && ")} />
                <p class="hint">
                  It makes {input} from the source. The clang in this tab is 21, so yours may give slightly other IR.
                </p>
              </div>
            )}
          </div>
        )}
      </Await>
    </Section>
  );
}

export default function ExportPanel(): JSX.Element {
  const state = shown.value;
  if (!state) return <Loading />;
  return (
    <Panel>
      <Downloads key={state.fingerprint} state={state} />
      <Commands state={state} />
    </Panel>
  );
}
