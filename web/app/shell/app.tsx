import "./shell.css";
import type { JSX } from "preact";
import { Classroom } from "../classroom/entry.tsx";
import { Palette } from "../palette/index.tsx";
import { CompilerProgress } from "../programs/compiler-progress.tsx";
import { Sequence } from "../sequence/index.tsx";
import { dismiss, notices } from "../state/index.ts";
import { Button, Note } from "../ui/index.ts";
import { Header } from "./header.tsx";
import { Score } from "./score.tsx";
import { Views } from "./views.tsx";

export function Notices(): JSX.Element {
  return (
    <div class="notices">
      {notices.value.map((notice) => (
        <Note
          key={notice.text}
          kind={notice.kind}
          actions={
            <>
              {notice.retry && (
                <Button
                  onClick={() => {
                    dismiss(notice);
                    notice.retry?.();
                  }}
                >
                  Try again
                </Button>
              )}
              <Button icon="close" label="Dismiss" onClick={() => dismiss(notice)} />
            </>
          }
        >
          {notice.text}
        </Note>
      ))}
    </div>
  );
}

export function App(): JSX.Element {
  return (
    <>
      <Header />
      <Notices />
      <main>
        <Classroom />
        <Score />
        <Palette />
        <Sequence />
        <Views />
      </main>
      <CompilerProgress />
    </>
  );
}
