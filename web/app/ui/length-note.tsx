import type { ComponentChildren, JSX } from "preact";
import { formatCount } from "./format.tsx";
import { Note } from "./status.tsx";

/** Mail and issue trackers start to cut text off at about this length. */
export const longestSafeLink = 8000;

/** The most that Discord takes in one message. */
const longestChatLink = 2000;

/** Says where a link is too long to go, if it is. */
export function LengthNote({ link, actions }: { link: string; actions?: ComponentChildren }): JSX.Element | null {
  if (link.length <= longestChatLink) return null;
  return (
    <Note actions={actions}>
      The link has {formatCount(link.length)} characters,{" "}
      {link.length > longestSafeLink
        ? "too many to paste safely. Send a file instead."
        : `and a chat may take only ${formatCount(longestChatLink)}. Send a file there instead.`}
    </Note>
  );
}
