// Splitting a pasted compiler's command into words, as a POSIX shell would.
import { parse } from "shell-quote";
import { PhasewalkError } from "../base/errors.ts";

const compiler = /^(?:([\w.-]+)-)?(?:clang|clang\+\+|gcc|g\+\+|cc|c\+\+)(?:-[\d.]+)?(?:\.exe)?$/i;
const prompt =
  /^\s*(?:\(\S+\) )?(?:\[[^\]\n]*\][$#]?|(?:PS |[A-Z]:\\)[^>\n]*>|(?:[\w.-]+@\S+(?: \S+)? ?)?[$%#>❯+](?= ))/;
/** An escaped character, or a piece in quotation marks. */
const quoted = String.raw`\\.|'[^']*'|"(?:\\.|[^"\\])*"`;
const mostCharacters = 1 << 16;

function matchCompiler(word: string): RegExpExecArray | null {
  return word.startsWith("-") ? null : compiler.exec(word.split(/[\\/]/).at(-1) as string);
}

export function isCompiler(word: string): boolean {
  return matchCompiler(word) !== null;
}

/** The triple in the name of a cross compiler, such as arm-none-eabi-gcc. */
export function prefixOfCompiler(word: string): string | undefined {
  return matchCompiler(word)?.[1];
}

function refuseVariable(name: string): never {
  throw new PhasewalkError(`The flags use a variable of the shell or of make, $${name || "(…)"}. Write its value.`);
}

/** Undoes what terminals and editors do to a command, and returns its lines. */
function linesOf(text: string): string[] {
  return text
    .replace(prompt, "")
    .replace(/[\\^`][ \t]*\r?\n(> )?/g, " ")
    .replace(/(?<=^|\s)[–—−](?=[\w-])/g, "-")
    .split(/[\r\n]+/);
}

/** A backslash before a letter is a separator of Windows. Only a macro or a quoted word would mean it as an escape. */
function withSlashes(word: string): string {
  return /^-D|['"]/.test(word) ? word : word.replace(/\\(?=[\w.])/g, "/");
}

/** The library drops an open quotation mark, and ends a line at any #. Either would lose flags without a word. */
function guardPiece(piece: string): string {
  if (/^['"]$/.test(piece)) throw new PhasewalkError("The flags have a quotation mark that is not closed.");
  if (piece === "#") return "\\#";
  return /^\s*#/.test(piece) ? "" : piece;
}

function parseLine(given: string): ReturnType<typeof parse> {
  const line = ` ${given}`
    .replace(new RegExp(`${quoted}|\\s#.*|['"#]`, "g"), guardPiece)
    .replace(new RegExp(`(?:${quoted}|[^\\s'"\\\\])+`, "g"), withSlashes);
  try {
    return parse(line, refuseVariable);
  } catch (error) {
    throw error instanceof PhasewalkError ? error : new PhasewalkError(`The flags cannot be read. ${error}`);
  }
}

/** The words of the compiler's command. Redirections are left out, and so are other commands, such as a `cd` before it. */
export function wordsOfCommand(text: string): string[] {
  if (text.length > mostCharacters)
    throw new PhasewalkError(`The flags may have ${mostCharacters} characters at most.`);
  const commands: string[][] = [[]];
  let isRedirected = false;
  for (const entry of linesOf(text).flatMap(parseLine)) {
    const words = commands.at(-1) as string[];
    if (typeof entry === "string" || "pattern" in entry) {
      if (!isRedirected) words.push(typeof entry === "string" ? entry : entry.pattern);
      isRedirected = false;
    } else if ("op" in entry) {
      if (/[()]/.test(entry.op)) throw new PhasewalkError("The flags have a bracket that needs quotation marks.");
      isRedirected = /[<>]/.test(entry.op);
      if (!isRedirected) commands.push([]);
      else if (/^\d$/.test(words.at(-1) ?? "")) words.pop();
    }
  }
  const own = commands.filter((words) => words[0]?.startsWith("-") || words.some(isCompiler));
  if (own.length > 1) throw new PhasewalkError("The flags hold several commands. Give one.");
  return own[0] ?? commands.flat();
}

/** The word as `wordsOfCommand` would read it back. Unlike a library's quoting, this leaves `=` and `+` readable. */
export function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
