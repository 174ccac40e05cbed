// Writing calls to the core. values.ts reads the replies.
import type { Reply } from "./values.ts";

export interface Call {
  method: string;
  request: string;
  program?: string | undefined;
  blobs?: (Uint8Array | string)[] | undefined;
}

export function encodeCall(method: string, request: object, blobs?: Call["blobs"]): Call {
  return { method, request: JSON.stringify(request), blobs };
}

/** A job's reply, or the failure that took its place, as the coordinator of a search or of training takes it. */
export function encodeJobResult(result: { reply: Reply } | { failure: Error }): string {
  return "reply" in result ? result.reply.json : JSON.stringify({ error: { message: result.failure.message } });
}
