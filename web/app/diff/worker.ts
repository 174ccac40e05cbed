import { compareCode } from "./compare.ts";
import type { DiffLanguage } from "./parts.ts";

self.onmessage = ({ data, ports: [port] }: MessageEvent<[string, string, DiffLanguage]>) => {
  let sent = 0;
  const { parts, unchangedFunctions } = compareCode(...data, (first) => {
    sent = first.length;
    port?.postMessage({ parts: first });
  });
  port?.postMessage({ parts: parts.slice(sent), unchangedFunctions });
};
