/** A list of decisions as a link or a person writes it, such as "1, 0, 1". Undefined if it holds anything else. */
export function readDecisions(text: string): number[] | undefined {
  const words = text.split(/[\s,;]+/).filter(Boolean);
  return words.every((word) => /^\d{1,4}$/.test(word)) ? words.map(Number) : undefined;
}
