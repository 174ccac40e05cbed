// Writes the TypeScript types of the core's messages and methods, from what Emscripten's `--emit-tsd` wrote.
//
// Embind knows each field's name and type, but not its comment, so the `///` comments are copied from the C++ headers.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../../wasm/toolchain/shell.ts";

export const messageTypesPath = join(checkout, "web/engine/protocol/messages.generated.ts");

const heading = `// Written by the build from the messages in core/. Change those, and not this file.
import type { CommandlineSpace, GivenSearchOptions, ProblemName, SpaceDefinition, SpaceDescription, SpaceRecord, Value, Vector } from "./documents.ts";

type EmbindString = string;

`;

/** By a message's name, and by "Message.field". */
function readComments(): Map<string, string> {
  const comments = new Map<string, string>();
  const core = join(checkout, "core");
  const message = /((?:^\/\/\/.*\n)*)^struct .*\{\n((?:(?: .*)?\n)*?) +MESSAGE_FIELDS\(\s*(\w+)/gm;
  const commentedField = /((?:^ +\/\/\/.*\n)+).*? (\w+?)_?(?: = .*)?;/gm;
  const asDoc = (lines: string): string => `/** ${lines.replace(/\s*\/\/\/ /g, " ").trim()} */`;
  for (const header of readdirSync(core, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".h"))) {
    for (const [, comment, body = "", name = ""] of readFileSync(join(core, header), "utf8").matchAll(message)) {
      if (comment) comments.set(name, `${asDoc(comment)}\n`);
      for (const [, lines = "", field] of body.matchAll(commentedField)) {
        comments.set(`${name}.${field}`, `  ${asDoc(lines)}\n`);
      }
    }
  }
  return comments;
}

export function writeMessageTypes(emitted: string): void {
  const comments = readComments();
  const messages = [...emitted.matchAll(/^export type (\w+) = \{\n([\s\S]*?)\n\};/gm)].map(
    ([, name = "", body = ""]) => {
      const fields = body
        // This version of Emscripten leaves the question mark off a field that may be left out.
        .replace(/^( {2}\w+)(: .* \| undefined,?)$/gm, "$1?$2")
        .replace(/^ {2}(\w+)/gm, (start, field) => (comments.get(`${name}.${field}`) ?? "") + start);
      return `${comments.get(name) ?? ""}export type ${name} = {\n${fields}\n};\n`;
    },
  );
  const [, methods] = /^export interface Core extends ClassHandle (\{[\s\S]*?^\})/m.exec(emitted) ?? [];
  if (!methods) throw new Error("Emscripten's types do not have the class Core.");
  writeFileSync(messageTypesPath, `${heading}${messages.join("\n")}\nexport interface Core ${methods}\n`);
}
