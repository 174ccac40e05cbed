import "./shell.css";
import type { JSX } from "preact";
import { dismiss, notices, shown } from "../state/index.ts";
import { Button, Note } from "../ui/index.ts";
import { Views } from "./views.tsx";

export function App(): JSX.Element {
  return (
    <main>
      {notices.value.map((notice) => (
        <Note
          key={notice.text}
          kind={notice.kind}
          actions={<Button icon="close" label="Dismiss" onClick={() => dismiss(notice)} />}
        >
          {notice.text}
        </Note>
      ))}
      <span data-testid="instruction-count">{shown.value?.instructions}</span>
      <Views />
    </main>
  );
}
