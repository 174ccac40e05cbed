// A list of words in one text field, quoted as in a shell.

export function splitWords(text: string): string[] {
  const words = text.match(/(?:"[^"]*"?|'[^']*'?|[^\s"'])+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"?|'([^']*)'?/g, "$1$2"));
}

export function joinWords(words: string | string[] | undefined): string {
  const quote = (word: string): string => (/^[^\s"']+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);
  return [words ?? []].flat().map(quote).join(" ");
}
