// The TypeScript declarations of what a user's pass sees, from the core's table of operations. They ship as `phasewalk/pass`.
import type { ApiOperation, PassApi } from "../engine/protocol/inspect-types.ts";

/** Those that users call. The others are the interpreter's own. */
export const publicOperations = ({ operations }: PassApi): ApiOperation[] =>
  operations.filter(({ name }) => !name.startsWith("_"));

export function parametersOf({ parameters }: ApiOperation): string {
  return parameters.map(({ name, type, isOptional }) => `${name}${isOptional ? "?" : ""}: ${type}`).join(", ");
}

function declare(operation: ApiOperation): string {
  const { form, name, result, description } = operation;
  const call = `${name}(${parametersOf(operation)}): ${result};`;
  const forms = {
    constructor: `constructor(${parametersOf(operation)});`,
    static: `static ${call}`,
    free: `function ${call}`,
    method: name === "begin" ? `[Symbol.iterator](): Iterator<${result.slice(0, -"[]".length)}>;` : call,
  };
  return `/** ${description} */\n${forms[form]}`;
}

const indent = (text: string): string => text.replace(/^/gm, "  ");

export function renderPassTypes(api: PassApi): string {
  const of = (owner: string): string[] =>
    publicOperations(api)
      .filter((each) => each.owner === owner)
      .map(declare);
  const classes = api.classes.map(({ name, base, description, constants }) => {
    // Without a member of its own, TypeScript would take a subclass for its base.
    const members = [
      `private readonly is${name}: true;`,
      ...constants.map(([key]) => `static readonly ${key}: number;`),
      ...of(name),
    ];
    return `/** ${description} */\nclass ${name}${base && ` extends ${base}`} {\n${indent(members.join("\n"))}\n}`;
  });
  return `// What a file NAME.pass.js can use. docs/passes.md is the manual.\ndeclare namespace llvm {\n${indent([...classes, ...of("")].join("\n"))}\n}\n`;
}
