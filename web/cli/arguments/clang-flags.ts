// Letting clang's flags be written on the command line as clang spells them.
import type { Command } from "commander";
import { awaitsValue, quoteWord } from "phasewalk";

/** Turns each word that has one dash, and is no option of the subcommand, into a use of --flags. */
export function respellClangFlags(root: Command, args: string[]): string[] {
  let command = root;
  let hasUndefined = false;
  const respelt: string[] = [];
  const words = [...args];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === "--") return [...respelt, word, ...words];
    const own = word.replace(/^-std(?==|$)/, "--std");
    command = command.commands.find((each) => each.name() === own) ?? command;
    const option = command.options.find(({ short, long }) => long === own || (short && own.startsWith(short)));
    // The order of -U and -D matters, and only --flags keeps it.
    hasUndefined ||= own.startsWith("-U");
    const isOwn = option ? !(hasUndefined && option.short === "-D") : !/^-[^-]/.test(own) || /^-[hV]$/.test(own);
    if (isOwn || !command.options.some(({ long }) => long === "--flags")) {
      const hasNext = option?.required && (own === option.long || own === option.short);
      respelt.push(own, ...words.splice(0, hasNext ? 1 : 0));
    } else {
      const flag = [own, ...words.splice(0, awaitsValue(own) || own === "-Xclang" ? 1 : 0)];
      respelt.push(`--flags=${flag.map(quoteWord).join(" ")}`);
    }
  }
  return respelt;
}
