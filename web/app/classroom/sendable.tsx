import type { JSX } from "preact";
import { writeDocument } from "../../classroom/documents.ts";
import { longestSafeLink } from "../shell/share.tsx";
import { Button, Copyable, formatCount, Note, saveFile } from "../ui/index.ts";

interface SendableProps {
  label: string;
  fragment: string;
  fileName: string;
  document: object;
}

/** An assignment or a hand-in, as a link to copy and a file to save. */
export function Sendable({ label, fragment, fileName, document }: SendableProps): JSX.Element {
  const link = location.href.replace(/#.*/s, "") + fragment;
  return (
    <>
      {link.length > longestSafeLink ? (
        <Note>Its link would have {formatCount(link.length)} characters, too many to paste safely. Send the file.</Note>
      ) : (
        <Copyable label={label} text={link} />
      )}
      <div>
        <Button icon="download" onClick={() => saveFile(fileName, writeDocument(document), "application/json")}>
          Save as a file
        </Button>
      </div>
    </>
  );
}
