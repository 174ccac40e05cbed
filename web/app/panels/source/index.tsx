// The program's files, to edit. Editing a bundled program makes it the user's own.
import {
  CompileError,
  catalog,
  type Diagnostic,
  filesOf,
  type ProgramFile,
  readBenchmarkSource,
  readDiagnostics,
  stepOfPassFile,
} from "phasewalk";
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { usePassReport } from "../../panel-parts/step-output.tsx";
import { takeFiles } from "../../programs/arrivals.ts";
import { showsOptions } from "../../programs/clang-flags.ts";
import { guessExtension } from "../../programs/language.ts";
import {
  addPass,
  changeFiles,
  choice,
  editedChoice,
  editFiles,
  loadFailure,
  openFiles,
  redo,
  rules,
  session,
  undo,
} from "../../state/index.ts";
import { type Place, passOnHistory, SourceEditor } from "../../ui/editor/source-editor.tsx";
import { Await, Button, Empty, Field, Panel, Select, stemOf, useAsync } from "../../ui/index.ts";
import { ChangeNote } from "./change-note.tsx";
import { examples } from "./examples.ts";
import { Options } from "./options.tsx";
import { passLanguage } from "./pass-language.ts";
import { PassReport, positionOfStep } from "./pass-report.tsx";
import { Report } from "./report.tsx";

const none: Diagnostic[] = [];
const sourceName = /\.(c|cc|cpp|cxx|c\+\+|i|ii)$/i;

const indexOf = (files: ProgramFile[], wanted: string): number => files.findIndex(({ name }) => name === wanted);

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

/** Code that is pasted over all of a program's only file decides its language, and is no longer the bundled program. */
function nameForPasted({ name }: ProgramFile, data: string): string {
  const extension = guessExtension(data);
  const stem = catalog.benchmarks.some(({ file }) => file === name) ? "main" : stemOf(name);
  // Text with no sign of C++ may well be C++ still.
  const keepsEnding = !extension || (extension === "c" && sourceName.test(name));
  return stem + (keepsEnding ? name.slice(stemOf(name).length) : `.${extension}`);
}

function Files({ files }: { files: ProgramFile[] }): JSX.Element {
  // By name, so that a file which comes or goes does not put another under the cursor.
  const [picked, setWanted] = useState<{ name: string; index: number }>();
  const wanted = picked ?? {
    name: rules.value.passFile ?? files.findLast(({ name }) => stepOfPassFile(name))?.name ?? "",
    index: 0,
  };
  const [target, setTarget] = useState<Place | undefined>(undefined);
  const picker = useRef<HTMLInputElement>(null);
  const addsPicked = useRef(false);
  const named = files[wanted.index]?.name === wanted.name ? wanted.index : indexOf(files, wanted.name);
  const index = named >= 0 ? named : Math.min(wanted.index, files.length - 1);
  const file = files[index] as ProgramFile;
  const text = useMemo(() => textOf(file), [file.data]);

  const failure = loadFailure.value;
  const known =
    failure instanceof CompileError ? failure.diagnostics : failure ? none : session.value?.program.diagnostics;
  const isCurrent = editedChoice.value === choice.value;
  const passStep = stepOfPassFile(file.name);
  const passReport = usePassReport(positionOfStep(passStep));
  const own = useMemo(() => {
    const all = passStep ? passReport.value && readDiagnostics(passReport.value.fault ?? "") : known;
    return all?.filter((diagnostic) => diagnostic.file === file.name);
  }, [known, passReport, file.name]);

  /** The keyboard goes to the editor too, so that a paste lands in this file. */
  const show = (name: string, at: number, place: Place = {}): void => {
    setWanted({ name, index: at });
    setTarget(place);
  };
  const onEdit = (data: string, isAllPasted: boolean): ProgramFile => {
    const next = { name: isAllPasted && files.length === 1 ? nameForPasted(file, data) : file.name, data };
    if (isAllPasted && text?.trim() && editedChoice.peek().program) {
      changeFiles(files.with(index, next), { replaced: [file.name] });
    } else editFiles(files.with(index, next));
    return next;
  };
  const rename = (name: string): void => {
    const next = { ...file, name };
    passOnHistory(file, next);
    setWanted({ name, index });
    editFiles(files.with(index, next));
  };
  const remove = (): void => {
    const others = files.toSpliced(index, 1);
    const at = Math.min(index, others.length - 1);
    setWanted({ name: others[at]?.name ?? "", index: at });
    changeFiles(others, { removed: [file.name] });
  };
  const pick = (adds: boolean): void => {
    addsPicked.current = adds;
    picker.current?.click();
  };
  const onPicked = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const present = (): ProgramFile[] => filesOf(editedChoice.peek().program ?? files);
    void takeFiles([...(input.files ?? [])], addsPicked.current ? present : () => []);
    addsPicked.current = false;
    input.value = "";
  };
  const onNew = (kind: string): void => {
    const example = examples[kind];
    if (example) {
      openFiles([{ ...example }]);
      show(example.name, 0);
    } else if (kind === "pass") {
      show(addPass(files), files.length);
    } else if (kind === "empty") {
      const header = newHeader(files);
      editFiles([...files, header]);
      show(header.name, files.length);
      showsOptions.value = true;
    } else pick(true);
  };

  const tabs = (
    <div class="row source-files">
      {files.map(({ name }, at) => (
        <Button key={String(at)} kind="quiet" pressed={at === index} onClick={() => show(name, at)}>
          {name || "unnamed"}
        </Button>
      ))}
    </div>
  );
  const tools = (
    <>
      {files.length > 1 && <Button once icon="trash" label={`Remove ${file.name}`} onClick={remove} />}
      <span class="spacer" />
      <Select
        label="New"
        hideLabel
        value=""
        options={[
          { value: "", label: "New…" },
          ...Object.keys(examples).map((value) => ({ value, label: `${value} program`, group: "Start a new program" })),
          { value: "pass", label: "A pass of your own", group: "Add to this program" },
          { value: "empty", label: "An empty file", group: "Add to this program" },
          { value: "disk", label: "Files from the disk", group: "Add to this program" },
        ]}
        onChange={onNew}
      />
      <Button icon="upload" title="Start a new program from files on the disk" onClick={() => pick(false)}>
        Open files
      </Button>
      <input ref={picker} type="file" multiple hidden aria-label="Files to open" onChange={onPicked} />
      <Button pressed={showsOptions.value} onClick={() => (showsOptions.value = !showsOptions.value)}>
        Options
      </Button>
    </>
  );
  return (
    <Panel
      fill
      toolbar={
        <>
          {tabs}
          {!rules.value.passFile && tools}
        </>
      }
    >
      {showsOptions.value && (
        <Options hasSource={files.some(({ name }) => sourceName.test(name))}>
          <Field label="File name" value={file.name} onChange={rename} />
        </Options>
      )}
      {text === undefined ? (
        <Empty title={`${file.name} is not text`}>
          <p>To read its IR, open Code, then Changes, then Whole module.</p>
        </Empty>
      ) : (
        <SourceEditor
          file={file}
          text={text}
          isIr={/\.ll$/i.test(file.name)}
          grammar={passStep ? passLanguage : undefined}
          diagnostics={isCurrent ? own : undefined}
          target={target}
          onChange={onEdit}
          beyond={{ undo, redo }}
        />
      )}
      <ChangeNote />
      {passStep && !failure ? (
        <PassReport step={passStep} result={passReport} onPick={(place) => show(file.name, index, place)} />
      ) : (
        <Report
          diagnostics={known ?? none}
          files={files.map(({ name }) => name)}
          onPick={(place) => show(place.file, indexOf(files, place.file), place)}
        />
      )}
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
