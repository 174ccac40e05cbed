// Putting a search's gain into the user's own build: as flags for plain clang, or as an object file.
import { currentVersions, emitFile, type SearchResult, spellFlags } from "phasewalk";
import type { JSX } from "preact";
import { notify, reward, session, startSearch, view } from "../state/index.ts";
import { Button, Copyable, Section, saveFile } from "../ui/index.ts";

export function Flags({ flags }: { flags: string[] }): JSX.Element {
  const { clang, rustc } = spellFlags(flags);
  return (
    <div class="stack">
      <Copyable label="Flags for clang" text={clang} verb="Copy flags" />
      <details>
        <summary>For rustc</summary>
        <Copyable label="Flags for rustc" text={rustc} />
      </details>
      <p class="hint">
        They were measured on LLVM {currentVersions.llvm}. Another release may gain less or lack an option, so measure
        with your own compiler.
      </p>
    </div>
  );
}

export function TakeHome({ result }: { result: SearchResult }): JSX.Element | null {
  const program = session.value?.program;
  const { actions, flags } = result.best;
  if (!program || !reward.value.needsMinsize) return null;
  const saveObject = (): void =>
    void emitFile({ program, actions, format: "o" }).then(({ name, data }) => saveFile(name, data), notify);
  const findFlags = (): void => {
    view.value = "search";
    void startSearch("auto", { form: "flags" });
  };
  return (
    <Section
      title="In your own build"
      hint={
        !flags &&
        "Plain clang cannot follow all these steps. Link the object file, or look for flags, which gain a little less."
      }
      actions={
        <>
          {!flags && <Button onClick={findFlags}>Find flags for clang</Button>}
          <Button icon="download" onClick={saveObject}>
            Object file
          </Button>
        </>
      }
    >
      {flags && <Flags flags={flags} />}
    </Section>
  );
}
