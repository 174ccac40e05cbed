// Telling C, C++ and IR apart, in text that came with no file name.

const signOfIr = /^\W?\s*(?:define .*@.*\{|declare .*@|target (?:triple|datalayout) ?=|; ModuleID)/m;
const signOfCpp = /^\s*(?:#\s*include\s*<\w+>|template\s*<|(?:using )?namespace \w|class \w+[\w\s:]*\{)|\bstd::\w/m;
const signOfC = /^\s*#\s*include\b|\)\s*\{/m;
/** A comment may be cut off, since only the start of the text is read. One of IR's is matched only to hide what it holds. */
const commentOrLiteral = /^;.*|\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'/gm;
/** A header for both languages keeps its C++ under this condition. */
const onlyForCpp = /^\s*#\s*if.*__cplusplus[\s\S]*?^\s*#\s*e(?:ndif|lse)/gm;

const charactersRead = 20_000;

/** The extension that text seems to call for, if it looks like code at all. */
export function guessExtension(text: string): "ll" | "cpp" | "c" | undefined {
  const code = text.slice(0, charactersRead).replace(commentOrLiteral, (text) => (text.startsWith(";") ? text : '""'));
  if (signOfIr.test(code)) return "ll";
  const common = code.replace(/^(?:\s*"")+/gm, "").replace(onlyForCpp, "");
  if (signOfCpp.test(common)) return "cpp";
  return signOfC.test(common) ? "c" : undefined;
}
