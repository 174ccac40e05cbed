// The program's files, to edit. Editing a bundled program makes it the user's own.
import { CompileError, type Diagnostic, filesOf, type ProgramFile, readBenchmarkSource } from "phasewalk";
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { guessExtension, takeFiles } from "../../programs/arrivals.ts";
import { choice, editedChoice, editFiles, loadFailure, openFiles, session } from "../../state/index.ts";
import { Await, Button, Empty, Field, Panel, Select, stemOf, useAsync } from "../../ui/index.ts";
import { SourceEditor } from "../../ui/source-editor.tsx";
import { examples } from "./examples.ts";
import { Options } from "./options.tsx";
import { Report } from "./report.tsx";

const none: Diagnostic[] = [];

/** Nothing for bitcode. */
function textOf({ data }: ProgramFile): string | undefined {
  if (typeof data === "string") return data;
  return data.subarray(0, 1024).includes(0) ? undefined : new TextDecoder().decode(data);
}

function newHeader(files: ProgramFile[]): ProgramFile {
  let number = 1;
  while (files.some(({ name }) => name === `file${number}.h`)) number++;
  return { name: `file${number}.h`, data: "" };
}

function Files({ files }: { files: ProgramFile[] }): JSX.Element {
  const [wanted, setWanted] = useState(0);
  const [showsOptions, setShowsOptions] = useState(false);
  const [target, setTarget] = useState<Diagnostic | undefined>(undefined);
  const picker = useRef<HTMLInputElement>(null);
  const addsPicked = useRef(false);
  const index = Math.min(wanted, files.length - 1);
  const file = files[index] as ProgramFile;
  const text = useMemo(() => textOf(file), [file.data]);

  const failure = loadFailure.value;
  const known =
    failure instanceof CompileError ? failure.diagnostics : failure ? none : session.value?.program.diagnostics;
  const isCurrent = editedChoice.value === choice.value;
  const own = useMemo(() => known?.filter((diagnostic) => diagnostic.file === file.name), [known, file.name]);

  const show = (at: number, place?: Diagnostic): void => {
    setWanted(at);
    setTarget(place);
  };
  const onEdit = (data: string, isAllPasted: boolean): void => {
    const extension = isAllPasted && files.length === 1 && guessExtension(data);
    // Text with no sign of C++ may well be C++ still.
    const keepsName = !extension || (extension === "c" && /\.(cpp|cc|cxx)$/i.test(file.name));
    const stem = editedChoice.peek().program ? stemOf(file.name) : "main";
    editFiles(files.with(index, { name: keepsName ? file.name : `${stem}.${extension}`, data }));
  };
  const pick = (adds: boolean): void => {
    addsPicked.current = adds;
    picker.current?.click();
  };
  const onPicked = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    void takeFiles([...(input.files ?? [])], addsPicked.current ? files : undefined);
    input.value = "";
  };
  const onNew = (kind: string): void => {
    const example = examples[kind];
    show(kind === "empty" ? files.length : 0);
    if (example) openFiles([example]);
    else if (kind === "disk") pick(true);
    else {
      editFiles([...files, newHeader(files)]);
      setShowsOptions(true);
    }
  };

  const toolbar = (
    <>
      <div class="row source-files">
        {files.map(({ name }, at) => (
          <Button key={String(at)} kind="quiet" pressed={at === index} onClick={() => show(at)}>
            {name || "unnamed"}
          </Button>
        ))}
      </div>
      {files.length > 1 && (
        <Button icon="trash" label={`Remove ${file.name}`} onClick={() => editFiles(files.toSpliced(index, 1))} />
      )}
      <span class="spacer" />
      <Select
        label="New"
        hideLabel
        value=""
        options={[
          { value: "", label: "New…" },
          ...Object.keys(examples).map((value) => ({ value, label: `${value} program`, group: "Start again" })),
          { value: "empty", label: "An empty file", group: "Add to this program" },
          { value: "disk", label: "Files from the disk", group: "Add to this program" },
        ]}
        onChange={onNew}
      />
      <Button icon="upload" onClick={() => pick(false)}>
        Open files
      </Button>
      <input ref={picker} type="file" multiple hidden aria-label="Files to open" onChange={onPicked} />
      <Button pressed={showsOptions} onClick={() => setShowsOptions(!showsOptions)}>
        Options
      </Button>
    </>
  );
  return (
    <Panel fill toolbar={toolbar}>
      {showsOptions && (
        <Options hasSource={files.some(({ name }) => /\.(c|cc|cpp|cxx)$/i.test(name))}>
          <Field
            label="File name"
            value={file.name}
            onChange={(name) => editFiles(files.with(index, { ...file, name }))}
          />
        </Options>
      )}
      {text === undefined ? (
        <Empty title={`${file.name} is not text`}>
          <p>To read its IR, open Code, then Whole module.</p>
        </Empty>
      ) : (
        <SourceEditor
          key={index}
          text={text}
          isIr={/\.ll$/i.test(file.name)}
          diagnostics={isCurrent ? own : undefined}
          target={target}
          onChange={onEdit}
        />
      )}
      <Report
        diagnostics={known ?? none}
        files={files.map(({ name }) => name)}
        onPick={(place) =>
          show(
            files.findIndex(({ name }) => name === place.file),
            place,
          )
        }
      />
    </Panel>
  );
}

export default function SourcePanel(): JSX.Element {
  const { program, benchmark } = editedChoice.value;
  const bundled = useAsync(() => (benchmark ? readBenchmarkSource(benchmark) : undefined), [benchmark]);
  // One element either way, so that the editor outlives the first edit of a bundled program.
  const files = program ? filesOf(program) : bundled.value && [bundled.value];
  return files ? <Files files={files} /> : <Await result={bundled}>{() => null}</Await>;
}
