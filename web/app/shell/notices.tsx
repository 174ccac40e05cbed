// The messages under the header.
import { strToU8, zipSync } from "fflate";
import type { JSX } from "preact";
import { dismiss, notices, notify, refused, retryRefused } from "../state/index.ts";
import { Button, Note, saveFile, stemOf } from "../ui/index.ts";

async function saveRefused(): Promise<void> {
  const files = refused.peek().map(({ asFile }) => asFile());
  const [first, second] = files;
  if (first && !second) return saveFile(first.name, first.data);
  // One archive, since a browser may refuse a page's second download.
  const named = files.map(({ name, data }, index) => {
    const isTaken = files.findIndex((file) => file.name === name) < index;
    const own = isTaken ? `${stemOf(name)}-${index + 1}${name.slice(stemOf(name).length)}` : name;
    return [own, typeof data === "string" ? strToU8(data) : data] as const;
  });
  saveFile("phasewalk-work.zip", zipSync(Object.fromEntries(named), { level: 0 }));
}

function Unstored(): JSX.Element | null {
  const { length } = refused.value;
  if (length === 0) return null;
  const actions = (
    <>
      <Button icon="download" onClick={() => saveRefused().catch(notify)}>
        {length === 1 ? "Save as a file" : `Save ${length} files`}
      </Button>
      <Button onClick={retryRefused}>Try again</Button>
    </>
  );
  return (
    <Note kind="warning" actions={actions}>
      The browser's storage is full or switched off, so your latest work will not outlast this tab.
    </Note>
  );
}

export function Notices(): JSX.Element {
  return (
    <div class="notices">
      <Unstored />
      {notices.value.map((notice) => (
        <Note
          key={notice}
          kind={notice.kind}
          actions={
            <>
              {notice.action && (
                <Button
                  onClick={() => {
                    dismiss(notice);
                    notice.action?.run();
                  }}
                >
                  {notice.action.label}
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
