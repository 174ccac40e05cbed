import { compareCode } from "./compare.ts";

self.onmessage = ({ data, ports: [port] }: MessageEvent<Parameters<typeof compareCode>>) => {
  port?.postMessage(compareCode(...data));
};
