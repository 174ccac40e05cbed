// JavaScript, with completion of what a pass has under `llvm`. The names come from the core's table of operations.
import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { javascript, javascriptLanguage } from "@codemirror/lang-javascript";
import type { Extension } from "@codemirror/state";
import { type ApiOperation, describePassApi, type PassApi } from "phasewalk";

function completionOf({ form, owner, name, parameters, result, description }: ApiOperation): Completion {
  const names = parameters.map((each) => each.name + (each.isOptional ? "?" : ""));
  const info = form === "method" ? `${owner}: ${description}` : description;
  return {
    label: name,
    type: form === "method" ? "method" : "function",
    detail: `(${names.join(", ")}): ${result}`,
    info,
  };
}

/** Types are not known, but LLVM's programmers and the lessons give variables these names. */
const classOfVariable = new Map(
  Object.entries({
    M: "Module",
    F: "Function",
    BB: "BasicBlock",
    I: "Instruction",
    C: "ConstantInt",
    L: "Loop",
    DT: "DominatorTree",
    builder: "IRBuilder",
  }),
);

function lineageOf(name: string | undefined, api: PassApi): string[] {
  const found = api.classes.find((each) => each.name === name);
  return found ? [found.name, ...lineageOf(found.base, api)] : [];
}

/** Each name once. If the variable's name tells its class, the methods of that and of its kinds come alone. */
function methodsFor(variable: string, methods: ApiOperation[], api: PassApi): Completion[] {
  const guessed = classOfVariable.get(variable);
  const inherited = lineageOf(guessed, api);
  const own = methods.filter(({ owner }) => inherited.includes(owner));
  const narrower = methods.filter(({ owner }) => !guessed || lineageOf(owner, api).includes(guessed));
  const options = [...narrower.map((each) => ({ ...completionOf(each), boost: -1 })), ...own.map(completionOf)];
  return [...new Map(options.map((option) => [option.label, option])).values()];
}

/** What may follow `owner` and a dot. */
function membersOf(owner: string | undefined, api: PassApi): Completion[] {
  const operations = api.operations.filter(({ name }) => name !== "begin" && !name.startsWith("_"));
  const ofForm = (form: ApiOperation["form"]): ApiOperation[] => operations.filter((each) => each.form === form);
  if (owner === "llvm") {
    const classes = api.classes.map(({ name, description }) => ({ label: name, type: "class", info: description }));
    return [...classes, ...ofForm("free").map(completionOf)];
  }
  const named = api.classes.find(({ name }) => name === owner);
  if (!named) return methodsFor(owner ?? "", ofForm("method"), api);
  const lineage = lineageOf(named.name, api);
  const constants = api.classes.filter(({ name }) => lineage.includes(name)).flatMap((each) => each.constants);
  return [
    ...ofForm("static")
      .filter((each) => each.owner === owner)
      .map(completionOf),
    ...constants.map(([label]) => ({ label, type: "constant" })),
  ];
}

let api: Promise<PassApi> | undefined;

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const typed = context.matchBefore(/[\w$]*[)\]]?\.[\w$]*|[\w$]+/);
  if (!typed) return null;
  const [owner, member] = typed.text.split(".");
  if (member === undefined)
    return { from: typed.from, options: [{ label: "llvm", type: "namespace" }], validFor: /^[\w$]*$/ };
  if (owner === "console" || owner === "Math") return null;
  api ??= describePassApi();
  return { from: typed.to - member.length, options: membersOf(owner, await api), validFor: /^[\w$]*$/ };
}

export function passLanguage(): Extension {
  return [javascript(), javascriptLanguage.data.of({ autocomplete: complete }), autocompletion()];
}
