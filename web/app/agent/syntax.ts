// What the editor's parser tells of an agent's code before it runs.
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { type Failure, type Import, modules } from "./sandbox/protocol.ts";

export interface Outline {
  imports: Import[];
  /** An import that the page cannot supply. */
  refusal?: Failure;
  /** Browsers name no line for a module's syntax error. */
  firstErrorLine?: number;
}

export function outlineOf(code: string): Outline {
  const outline: Outline = { imports: [] };
  const lineAt = (position: number): number => code.slice(0, position).split("\n").length;
  javascriptLanguage.parser.parse(code).iterate({
    enter({ type, from, to, node }) {
      if (type.isError) outline.firstErrorLine ??= lineAt(from);
      const parent = type.name === "String" ? node.parent?.name : undefined;
      const isStatic =
        parent === "ImportDeclaration" || (parent === "ExportDeclaration" && node.prevSibling?.name === "from");
      if (!isStatic && parent !== "DynamicImport") return;
      const name = code.slice(from + 1, to - 1);
      if (modules.includes(name)) outline.imports.push({ from, to, name });
      // A dynamic import may be meant for Node alone.
      else if (isStatic) {
        const message = `In the page, an agent can import only "${modules.join('" and "')}", not "${name}".`;
        outline.refusal ??= { message, line: lineAt(from) };
      }
    },
  });
  return outline;
}
