// Reads a trace as the core sends it. Its code can be many megabytes, so only the texts that are asked for are put together.

import type { PassTrace } from "../protocol/inspect-types.ts";
import type { Revision, TracedPasses } from "../protocol/messages.generated.ts";

const sizeOf = ({ head, start, end, tail }: Revision): number => head + end - start + tail;

/** Each revision keeps the head and the tail of the one before it, so they are applied in turn from a whole one. */
function textOf({ revisions, code }: TracedPasses, index: number): string {
  const upToIndex = revisions.slice(0, index + 1);
  const chain = upToIndex.slice(upToIndex.findLastIndex(({ head, tail }) => head + tail === 0));
  const text = new Uint8Array(chain.reduce((most, revision) => Math.max(most, sizeOf(revision)), 0));
  let size = 0;
  for (const revision of chain) {
    const { head, start, end, tail } = revision;
    text.copyWithin(head + end - start, size - tail, size);
    text.set(code.subarray(start, end), head);
    size = sizeOf(revision);
  }
  return new TextDecoder().decode(text.subarray(0, size));
}

export function traceOf(traced: TracedPasses): PassTrace {
  return {
    runs: traced.runs.map(({ revision, ...run }) => ({ ...run, changed: revision !== undefined })),
    fingerprint: traced.fingerprint,
    code(index) {
      const revision = traced.runs[index]?.revision;
      if (revision === undefined) return undefined;
      return { before: textOf(traced, revision - 1), after: textOf(traced, revision) };
    },
  };
}
