// Any observation of the selected state, to read and to download.
import { catalog, type ObservationInfo } from "phasewalk";
import type { JSX } from "preact";
import { session, setting } from "../../state/index.ts";
import { CodeView } from "../../ui/editor/code-view.tsx";
import { Await, Button, formatCount, Note, Panel, Select, saveFile, stemOf, useShown } from "../../ui/index.ts";
import { fileOf, previewOf } from "./text.ts";

const names = catalog.observations.map(({ name }) => name);
const observation = setting("observation", "AutophaseDict", names);

export default function ObservationsPanel(): JSX.Element {
  const name = observation.value;
  const info = catalog.observations[names.indexOf(name)] as ObservationInfo;
  const result = useShown(
    async (state) => {
      const value = await state.env.observe(name);
      return { value, ...previewOf(info, value) };
    },
    [name],
  );
  const save = (): void => {
    if (!result.value) return;
    const { ending, data } = fileOf(info, result.value.value);
    saveFile(`${stemOf(session.value?.program.name ?? "")}-${name}.${ending}`, data);
  };
  return (
    <Panel
      fill
      toolbar={
        <>
          <Select
            label="Observation"
            value={name}
            options={names.toSorted((a, b) => a.localeCompare(b, "en"))}
            onChange={(value) => {
              observation.value = value;
            }}
          />
          <p class="hint toolbar-title">{info.description}</p>
          <Button icon="download" disabled={!result.value} onClick={save}>
            Download
          </Button>
        </>
      }
    >
      <Await result={result}>
        {({ value, text, omitted = 0 }) => (
          <>
            {omitted > 0 && (
              <Note>
                The download has {formatCount(omitted)} more {Array.isArray(value) ? "rows" : "bytes"} than are shown.
              </Note>
            )}
            <CodeView label={name} language={name.endsWith("Ir") && text === value ? "ir" : "text"} text={text} />
          </>
        )}
      </Await>
    </Panel>
  );
}
