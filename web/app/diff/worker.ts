import { compareCode } from "./compare.ts";
import type { DiffLanguage } from "./parts.ts";

self.onmessage = ({ data }: MessageEvent<[string, string, DiffLanguage]>) => {
  let sent = 0;
  const { parts, unchangedFunctions } = compareCode(...data, (first) => {
    sent = first.length;
    self.postMessage({ parts: first });
  });
  self.postMessage({ parts: parts.slice(sent), unchangedFunctions });
};
